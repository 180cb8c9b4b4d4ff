// The client's side of NFFReader: it handles the ApplyCamera button, and shows a scene in the
// file's own colours.
#ifndef TROCAR_RAYTRACE_READER_CLIENT_H
#define TROCAR_RAYTRACE_READER_CLIENT_H

namespace trocar
{
// Starts watching for readers, whether new or from a state file. A proxy subclass could do the
// same, but a client without the plugin could then not open a file at all.
bool watchReaders() noexcept;
} // namespace trocar
#endif

// The client's side of NFFReader: its ApplyCamera, and showing it in its own colours.
#ifndef TROCAR_RAYTRACE_READER_CLIENT_H
#define TROCAR_RAYTRACE_READER_CLIENT_H

namespace trocar
{
// Watches for readers, new or from a state file. A class of proxy would do that too, but a client
// without the plugin could then not open a file at all.
bool watchReaders() noexcept;
} // namespace trocar
#endif

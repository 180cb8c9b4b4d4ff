// Groups changes to the pipeline for Edit > Undo.
#ifndef TROCAR_TOOLS_PIPELINE_UNDO_SCOPE_H
#define TROCAR_TOOLS_PIPELINE_UNDO_SCOPE_H

#include <QString>

namespace trocar
{
// All changes made while this object lives are undone as one step, which the Edit menu calls
// `name`. The views are rendered when it ends. Scopes can be nested.
class UndoScope
{
public:
    explicit UndoScope(const QString &name);
    UndoScope(const UndoScope &) = delete;
    UndoScope &operator=(const UndoScope &) = delete;
    ~UndoScope();
};
} // namespace trocar
#endif

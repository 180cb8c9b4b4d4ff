#include "Tools/pipeline/UndoScope.h"

#include <pqApplicationCore.h>
#include <pqUndoStack.h>

namespace trocar
{
UndoScope::UndoScope(const QString &name)
{
    BEGIN_UNDO_SET(name);
}

UndoScope::~UndoScope()
{
    END_UNDO_SET();
    pqApplicationCore::instance()->render();
}
} // namespace trocar

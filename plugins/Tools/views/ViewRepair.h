// Repairs the views after changes that do not come from the toolbar. Undo and redo leave cameras as
// they are, so a camera can end up looking at nothing. The Properties panel can change the slice,
// which leaves the measurements of the old one in sight.
#ifndef TROCAR_TOOLS_VIEWS_VIEW_REPAIR_H
#define TROCAR_TOOLS_VIEWS_VIEW_REPAIR_H

class QObject;

namespace trocar
{
// Watches for both, for as long as `owner` lives.
void keepViewsRepaired(QObject *owner);
} // namespace trocar
#endif

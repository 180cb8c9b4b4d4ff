// Adds filters to ParaView's pipeline and shows them. A "display" is a representation proxy: one
// output port as one view draws it. A "type" is a proxy's name in its XML, such as "ChainMail".
#ifndef TROCAR_TOOLS_PIPELINE_PIPELINE_H
#define TROCAR_TOOLS_PIPELINE_PIPELINE_H

#include "Tools/pipeline/Properties.h"
#include "Tools/pipeline/Refusal.h"
#include "Tools/pipeline/UndoScope.h"

#include <vtkSMRepresentationProxy.h>
#include <vtkSMViewProxy.h>
#include <vtkSmartPointer.h>

namespace trocar
{
// Returns false for a null proxy.
bool hasType(vtkSMProxy *proxy, const char *type);

// Returns the output port that the source's XML calls `name`.
Port outputNamed(vtkSMSourceProxy *source, const char *name);

// Returns the filters of a type that read `source`. It leaves out deleted ones, which the undo
// stack keeps alive.
std::vector<vtkSMSourceProxy *> consumersOf(vtkSMProxy *source, const char *type);

// Adds a source or filter to the Pipeline Browser as `name`, or under a default name if that is
// empty. Refuses if its plugin is not loaded.
vtkSMSourceProxy *addSource(const char *group, const char *type, const Settings &settings,
                            const QString &name);

// Runs a temporary filter on the server, outside the user's pipeline. Its information properties
// hold the answer.
vtkSmartPointer<vtkSMProxy> queryServer(const char *type, const Settings &settings);

// Returns the port's display in the view.
vtkSMProxy *show(Port port, vtkSMViewProxy *view);
void hide(Port port, vtkSMViewProxy *view);
void colorBy(vtkSMProxy *display, const NamedArray &array);
// Uses an array of red, green and blue bytes as it is.
void colorByOwnColors(vtkSMProxy *display, const NamedArray &array);
// Returns the name of the property that translates a display, which differs between versions.
const char *translationName(vtkSMProxy *display);
std::vector<vtkSMProxy *> visibleDisplays(vtkSMViewProxy *view);

// Returns the Render Views, with the active one first. Picture Views are left out.
std::vector<vtkSMViewProxy *> renderViews();
} // namespace trocar
#endif

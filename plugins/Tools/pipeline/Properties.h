// Reads and sets the properties of proxies as ParaView's own panels do, so that undo, state files
// and Python trace record the changes.
#ifndef TROCAR_TOOLS_PIPELINE_PROPERTIES_H
#define TROCAR_TOOLS_PIPELINE_PROPERTIES_H

#include "Tools/pipeline/Segment.h"

#include <vtkSMSourceProxy.h>

#include <string>
#include <variant>
#include <vector>

namespace trocar
{
using Numbers = std::vector<double>;

// An output port of a source or filter. An empty port has no source.
struct Port {
    vtkSMSourceProxy *source = nullptr;
    unsigned index = 0;

    bool operator==(const Port &other) const
    {
        return this->source == other.source && this->index == other.index;
    }
    [[nodiscard]] vtkPVDataInformation *data() const
    {
        return this->source->GetDataInformation(this->index);
    }
};

struct NamedArray {
    int association; // vtkDataObject::POINT or CELL
    std::string name;
};

// A value for the property `name`. Text also selects an entry of an enumeration by its label.
struct Setting {
    const char *name;
    std::variant<double, const char *, Numbers, vtkVector3d, NamedArray, Port, vtkSMProxy *> value;
};
using Settings = std::vector<Setting>;

// These need the proxy to have the property.
double numberOf(vtkSMProxy *proxy, const char *name);
vtkVector3d vectorOf(vtkSMProxy *proxy, const char *name);
NamedArray arrayOf(vtkSMProxy *proxy, const char *name);

// These return an empty value if the proxy lacks the property. An enumeration's text is its label.
Numbers numbersOf(vtkSMProxy *proxy, const char *name);
std::string textOf(vtkSMProxy *proxy, const char *name);
vtkSMProxy *proxyOf(vtkSMProxy *proxy, const char *name);
Port inputOf(vtkSMProxy *proxy);

// Appends the named numeric properties of `from` to `settings`, and skips any that it lacks.
void copyProperties(vtkSMProxy *from, std::initializer_list<const char *> names,
                    Settings *settings);

// Sets properties and sends them to the server. Undo and Python trace record the change.
void setProperties(vtkSMProxy *proxy, const Settings &settings);

// Does the same, but neither undo nor Python trace sees the change.
void setUnrecorded(vtkSMProxy *proxy, const Settings &settings);

// Sets properties of a proxy that is still being initialised, without sending them to the server.
void setOnClient(vtkSMProxy *proxy, const Settings &settings);

// Rounds `number` to the fifth significant digit of `scale`, so that it reads well in a table or a
// trace. With a scale of 400 mm, that is to 0.01 mm.
double roundToScale(double number, double scale);
} // namespace trocar
#endif

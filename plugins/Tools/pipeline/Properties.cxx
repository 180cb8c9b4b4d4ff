#include "Tools/pipeline/Properties.h"

#include <pqApplicationCore.h>
#include <pqUndoStack.h>
#include <vtkSMDoubleVectorProperty.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMTrace.h>

#include <cmath>

namespace trocar
{
namespace
{
// Visits a Setting's value, and writes it to the property.
struct PropertyWriter {
    vtkSMPropertyHelper property;
    bool holdsDoubles;

    void operator()(double number) { this->property.Set(number); }
    void operator()(const char *text) { this->property.Set(text); }
    void operator()(const Numbers &all)
    {
        if (this->property.GetNumberOfElements() != all.size())
            this->property.SetNumberOfElements(static_cast<unsigned>(all.size()));
        // Only a property of doubles takes them all at once.
        if (this->holdsDoubles && !all.empty())
            return this->property.Set(all.data(), static_cast<unsigned>(all.size()));
        for (unsigned i = 0; i < all.size(); i++)
            this->property.Set(i, all[i]);
    }
    void operator()(const vtkVector3d &xyz) { (*this)(Numbers{xyz[0], xyz[1], xyz[2]}); }
    void operator()(const NamedArray &array)
    {
        this->property.SetInputArrayToProcess(array.association, array.name.c_str());
    }
    void operator()(Port port) { this->property.Set(port.source, port.index); }
    void operator()(vtkSMProxy *proxy) { this->property.Set(proxy); }
};
} // namespace

double numberOf(vtkSMProxy *proxy, const char *name)
{
    return vtkSMPropertyHelper(proxy, name).GetAsDouble();
}

vtkVector3d vectorOf(vtkSMProxy *proxy, const char *name)
{
    return vtkVector3d(numbersOf(proxy, name).data());
}

NamedArray arrayOf(vtkSMProxy *proxy, const char *name)
{
    vtkSMPropertyHelper property(proxy, name);
    const char *array = property.GetInputArrayNameToProcess();
    return {property.GetInputArrayAssociation(), array ? array : ""};
}

Numbers numbersOf(vtkSMProxy *proxy, const char *name)
{
    return vtkSMPropertyHelper(proxy, name, /*quiet=*/true).GetDoubleArray();
}

std::string textOf(vtkSMProxy *proxy, const char *name)
{
    const char *text =
        proxy->GetProperty(name) ? vtkSMPropertyHelper(proxy, name).GetAsString() : "";
    return text ? text : "";
}

vtkSMProxy *proxyOf(vtkSMProxy *proxy, const char *name)
{
    return vtkSMPropertyHelper(proxy, name, /*quiet=*/true).GetAsProxy();
}

Port inputOf(vtkSMProxy *proxy)
{
    auto *source = vtkSMSourceProxy::SafeDownCast(proxyOf(proxy, "Input"));
    return {source, source ? vtkSMPropertyHelper(proxy, "Input").GetOutputPort() : 0};
}

void copyProperties(vtkSMProxy *from, std::initializer_list<const char *> names, Settings *settings)
{
    for (const char *name : names)
        if (from->GetProperty(name))
            settings->push_back({name, numbersOf(from, name)});
}

void setProperties(vtkSMProxy *proxy, const Settings &settings)
{
    SM_SCOPED_TRACE(PropertiesModified).arg("proxy", proxy);
    setOnClient(proxy, settings);
    proxy->UpdateVTKObjects();
}

void setUnrecorded(vtkSMProxy *proxy, const Settings &settings)
{
    SCOPED_UNDO_EXCLUDE();
    setOnClient(proxy, settings);
    proxy->UpdateVTKObjects();
}

void setOnClient(vtkSMProxy *proxy, const Settings &settings)
{
    for (const Setting &setting : settings) {
        bool holdsDoubles =
            vtkSMDoubleVectorProperty::SafeDownCast(proxy->GetProperty(setting.name)) != nullptr;
        std::visit(PropertyWriter{{proxy, setting.name}, holdsDoubles}, setting.value);
    }
}

double roundToScale(double number, double scale)
{
    double factor = std::pow(10, 4 - std::floor(std::log10(scale)));
    return std::round(number * factor) / factor;
}
} // namespace trocar

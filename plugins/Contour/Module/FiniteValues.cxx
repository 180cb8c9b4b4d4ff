#include "FiniteValues.h"

#include "Common/pipeline/Proxies.h"

#include <vtkSMPropertyHelper.h>

#include <cmath>
#include <string_view>

namespace trocar
{
namespace
{
void replaceInfinities(vtkObject *caller, unsigned long /*event*/, void * /*context*/,
                       void * /*data*/)
{
    vtkSMPropertyHelper values(vtkSMProxy::SafeDownCast(caller), "Values");
    for (unsigned i = 0; i < values.GetNumberOfElements(); i++)
        if (std::isinf(values.GetAsDouble(i)))
            values.Set(i, std::copysign(1e308, values.GetAsDouble(i)));
}

void onNewProxy(vtkSMProxy *proxy)
{
    if (std::string_view(proxy->GetXMLName()) != "MarchingSquares")
        return;
    observe(proxy, vtkCommand::PropertyModifiedEvent, replaceInfinities);
    replaceInfinities(proxy, 0, nullptr, nullptr);
}
} // namespace

bool keepValuesFinite() noexcept
{
    return watchNewProxies<onNewProxy>();
}
} // namespace trocar

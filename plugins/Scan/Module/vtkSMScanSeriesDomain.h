// The choices of Series, which stay out of state files as vtkSMScanSeriesProperty does.
#ifndef vtkSMScanSeriesDomain_h
#define vtkSMScanSeriesDomain_h

#include "TrocarScanAdaptersModule.h"

#include <vtkSMStringListDomain.h>

class TROCARSCANADAPTERS_EXPORT vtkSMScanSeriesDomain : public vtkSMStringListDomain
{
public:
    static vtkSMScanSeriesDomain *New();
    vtkTypeMacro(vtkSMScanSeriesDomain, vtkSMStringListDomain);

protected:
    vtkSMScanSeriesDomain() = default;

    void ChildSaveState(vtkPVXMLElement * /*domainElement*/) override {}
};

#endif

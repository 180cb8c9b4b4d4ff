// The series in a folder. They stay out of state files, since some may be other patients'.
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

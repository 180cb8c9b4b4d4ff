// Properties that are tables. ParaView would drop an incomplete last row without a word, so their
// numbers arrive one at a time and are checked here.
#ifndef TROCAR_COMMON_PIPELINE_TABLES_H
#define TROCAR_COMMON_PIPELINE_TABLES_H

#include "base/status.h"

#include <cstring>
#include <map>
#include <string>
#include <vector>

// Defines a plugin's si_class for tables, which calls the command with the property's name and one
// number. Each plugin has to wrap a class of its own.
#define TROCAR_DEFINE_TABLE_PROPERTY(Class)                                                        \
    vtkStandardNewMacro(Class);                                                                    \
    bool Class::ReadXMLAttributes(vtkSIProxy *proxy, vtkPVXMLElement *element)                     \
    {                                                                                              \
        bool read = this->Superclass::ReadXMLAttributes(proxy, element);                           \
        this->NumberOfElementsPerCommand = 1;                                                      \
        this->SetInitialString(this->GetXMLName());                                                \
        this->SetCleanCommand("ClearTable");                                                       \
        return read;                                                                               \
    }

namespace trocar
{
class Tables
{
public:
    void clear(const char *table) { this->numbers.erase(table); }
    void add(const char *table, double number) { this->numbers[table].push_back(number); }

    // `rows` lasts until the table changes.
    trc_status view(const char *table, size_t columns, const double **rows, int *count,
                    trc_error *error)
    {
        const std::vector<double> &all = this->numbers[table];
        *rows = all.data();
        *count = static_cast<int>(all.size() / columns);
        if (all.size() % columns)
            return trc_fail(error, TRC_INVALID,
                            "%s has %zu numbers, and each row needs %zu. Complete the last row.",
                            table, all.size(), columns);
        return TRC_OK;
    }

    // `Row` holds doubles only.
    template <typename Row>
    trc_status read(const char *table, std::vector<Row> *rows, trc_error *error)
    {
        const double *first = nullptr;
        int count = 0;
        TRC_TRY(this->view(table, sizeof(Row) / sizeof(double), &first, &count, error));
        rows->resize(count);
        if (count)
            std::memcpy(rows->data(), first, count * sizeof(Row));
        return TRC_OK;
    }

private:
    std::map<std::string, std::vector<double>> numbers;
};
} // namespace trocar
#endif

// Properties that are tables of numbers, such as ChainMail's Pulls. ParaView would silently drop an
// incomplete last row, so the numbers are sent one at a time and the rows are checked here.
#ifndef TROCAR_COMMON_PIPELINE_TABLES_H
#define TROCAR_COMMON_PIPELINE_TABLES_H

#include "base/status.h"

#include <cstring>
#include <map>
#include <string>
#include <vector>

// Implements the `si_class` that the XML names for a table. It calls the property's command once
// for each number, with the property's name. Each plugin has to wrap a class of its own.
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

    // Points `rows` at a table's numbers, which are valid until the table changes. Fails if the
    // last row is incomplete.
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

    // Copies a table into `rows`. A `Row` must hold nothing but doubles.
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

// Properties that are tables. ParaView would drop an incomplete last row without a word, so their
// numbers arrive one at a time and are checked here.
#ifndef TROCAR_COMMON_TABLES_H
#define TROCAR_COMMON_TABLES_H

#include "base/status.h"

#include <cstring>
#include <map>
#include <string>
#include <vector>

namespace trocar
{
class Tables
{
public:
    void clear(const char *table) { this->numbers.erase(table); }
    void add(const char *table, double number) { this->numbers[table].push_back(number); }

    // `Row` holds doubles only.
    template <typename Row>
    trc_status read(const char *table, std::vector<Row> *rows, trc_error *error) const
    {
        constexpr size_t columns = sizeof(Row) / sizeof(double);
        auto found = this->numbers.find(table);
        rows->clear();
        if (found == this->numbers.end())
            return TRC_OK;
        const std::vector<double> &all = found->second;
        if (all.size() % columns)
            return trc_fail(error, TRC_INVALID,
                            "%s has %zu numbers, and each row needs %zu. Complete the last row.",
                            table, all.size(), columns);
        rows->resize(all.size() / columns);
        std::memcpy(rows->data(), all.data(), all.size() * sizeof(double));
        return TRC_OK;
    }

private:
    std::map<std::string, std::vector<double>> numbers;
};
} // namespace trocar
#endif

#include "DicomOmissions.h"

#include <map>

namespace trocar
{
namespace
{
std::string quoteSome(const std::vector<std::string> &names)
{
    constexpr size_t most = 5;
    std::string text;
    for (size_t i = 0; i < names.size() && i < most; i++)
        text += (i ? ", " : "") + names[i];
    return names.size() > most ? text + " and " + std::to_string(names.size() - most) + " more"
                               : text;
}

// Warns about rejected files that may belong to the series `key`, and about any unsupported series
// with more than `lengthToExceed` files.
void listRejected(const DicomFolder &folder, const trc_series_key &key, size_t lengthToExceed,
                  std::vector<std::string> *warnings)
{
    std::vector<std::string> damaged;
    std::map<std::string, std::vector<std::string>> own, unsupported; // by cause
    for (const auto &[file, verdict] : folder.rejected) {
        std::string name = '"' + folder.nameOf(file) + '"';
        if (trc_compare_series_keys(&verdict.series, &key) == 0)
            own[verdict.cause.message].push_back(name);
        else if (verdict.kind == DicomVerdict::Damaged && !verdict.series.patient)
            damaged.push_back(name);
        else if (verdict.kind == DicomVerdict::UnsupportedSlices ||
                 verdict.kind == DicomVerdict::Damaged)
            unsupported[verdict.cause.message].push_back(name);
    }
    if (!damaged.empty())
        warnings->push_back(quoteSome(damaged) +
                            (damaged.size() > 1 ? " are damaged, and were left out. They"
                                                : " is damaged, and was left out. It") +
                            " may be an end of the series.");
    for (const auto &[cause, names] : own)
        warnings->push_back("Of this series, " + quoteSome(names) + " had to be left out. " +
                            cause);
    for (const auto &[cause, names] : unsupported)
        if (names.size() > lengthToExceed)
            warnings->push_back("A longer series, " + quoteSome(names) + ", cannot be opened. " +
                                cause);
}
} // namespace

std::vector<std::string> listOmissions(const DicomFolder &folder, const trc_series_listing &listing,
                                       const trc_series &series, bool automatic)
{
    std::vector<std::string> warnings, rest;
    bool chosenForLength = automatic && folder.chosenFile < 0;
    listRejected(folder, trc_series_frame(&listing, &series, 0)->series,
                 chosenForLength ? series.count : SIZE_MAX, &warnings);
    const auto *all = static_cast<const trc_series *>(listing.series.items);
    for (const trc_series *other = all; automatic && other < all + listing.series.count; other++)
        if (trc_is_rest_of_series(&listing, &series, other)) {
            rest.push_back('"' + std::string(other->name) + '"');
            if (other->count == 1)
                rest.back() +=
                    " (" + folder.nameOf(trc_series_frame(&listing, other, 0)->file) + ")";
        }
    if (!rest.empty())
        warnings.push_back("The series is not one volume, so only \"" + std::string(series.name) +
                           "\" was opened. Series has the rest: " + quoteSome(rest) + ".");
    return warnings;
}
} // namespace trocar

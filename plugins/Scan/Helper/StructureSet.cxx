// Reads the closed outlines of an RT Structure Set.
#include "DicomHeader.h"
#include "Tasks.h"
#include "overlay/structures.h"

#include <algorithm>
#include <map>
#include <set>

namespace trocar
{
namespace
{
// The regions by their numbers in the file. Each has that number as its label, unless some number
// cannot be a label. They are then counted from 1.
using Regions = std::map<int, LabelEntry>;

Regions findRegions(const DicomHeader &header, std::set<uint64_t> *framesOfReference)
{
    Regions regions;
    header.forEachItem(Tag::Regions, [&](const DicomHeader &item) {
        int number = static_cast<int>(item.number(Tag::RegionNumber, 0));
        LabelEntry &entry = regions[number] = {number};
        copyUtf8(toUtf8(item.text(Tag::RegionName), header.text(Tag::CharacterSet)), entry.name,
                 sizeof entry.name);
        if (uint64_t hash = hashOf(item.text(Tag::RegionFrameOfReference)))
            framesOfReference->insert(hash);
    });
    int count = 0;
    if (!regions.empty() && (regions.begin()->first < 1 || regions.rbegin()->first > TRC_MAX_LABEL))
        for (auto &[number, entry] : regions)
            entry.label = ++count;
    return regions;
}

struct Outlines {
    std::vector<trc_outline> outlines;
    std::vector<double> coordinates;

    void add(const DicomHeader &contour, int label)
    {
        if (contour.text(Tag::ContourType).rfind("CLOSED", 0) != 0)
            return;
        std::vector<double> own = contour.numbers(Tag::ContourData);
        size_t count = own.size() / 3;
        contour.garbled |= own.size() % 3 != 0 ||
                           contour.number(Tag::ContourPointCount, 0) > static_cast<double>(count);
        count -= count > 1 && std::equal(own.begin(), own.begin() + 3, own.end() - 3);
        if (count < 3)
            return;
        this->outlines.push_back(
            {this->coordinates.size() / 3, static_cast<int32_t>(count), label});
        this->coordinates.insert(this->coordinates.end(), own.data(), own.data() + 3 * count);
    }
};
} // namespace

trc_status readStructures(const std::string &path, Message *reply, trc_error *error)
{
    gdcm::Reader reader;
    if (!readWhole(path, &reader))
        return failAsDamaged(error);
    DicomHeader header(reader.GetFile());
    std::set<uint64_t> framesOfReference;
    Regions regions = findRegions(header, &framesOfReference);
    if (framesOfReference.size() > 1)
        return trc_fail(
            error, TRC_INVALID,
            "Its structures lie in several frames of reference. Export those of one scan.");
    Outlines found;
    header.forEachItem(Tag::RegionContours, [&](const DicomHeader &item) {
        auto region = regions.find(static_cast<int>(item.number(Tag::ReferencedRegion, -1)));
        if ((item.garbled |= region == regions.end()))
            return;
        LabelEntry &entry = region->second;
        if (std::vector<double> rgb = item.numbers(Tag::RegionColor); rgb.size() == 3) {
            entry.coding = LabelEntry::Rgb;
            std::transform(rgb.begin(), rgb.end(), entry.color, [](double n) { return n / 255; });
        }
        item.forEachItem(Tag::Contours,
                         [&](const DicomHeader &each) { found.add(each, entry.label); });
    });
    if (header.garbled || regions.size() > TRC_MAX_LABEL)
        return trc_fail(error, TRC_INVALID,
                        "The numbers of its outlines are damaged. Copy it again.");
    if (found.outlines.empty())
        return trc_fail(error, TRC_INVALID, "It has no closed outlines, or is cut short.");
    std::vector<LabelEntry> entries;
    for (const auto &[number, entry] : regions)
        entries.push_back(entry);
    const uint64_t frameOfReference = framesOfReference.empty() ? 0 : *framesOfReference.begin();
    reply->put(entries);
    reply->put(&frameOfReference, 1);
    reply->put(found.outlines);
    reply->put(found.coordinates);
    return TRC_OK;
}
} // namespace trocar

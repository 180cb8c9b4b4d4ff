// Encodes an RT Structure Set. It copies the patient's identity from the series' own files, so that
// this never enters ParaView's pipeline.
#include "DicomHeader.h"
#include "Tasks.h"
#include "overlay/structures.h"

#include <gdcmUIDGenerator.h>
#include <gdcmWriter.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ctime>
#include <map>
#include <sstream>

namespace trocar
{
namespace
{
constexpr const char *structureSetClass = "1.2.840.10008.5.1.4.1.1.481.3",
                     *studyClass = "1.2.840.10008.3.1.2.3.1";

// A data set that is being written. Its VRs are implicit, since an explicit one would limit an
// outline to 64 kB.
struct Item {
    gdcm::DataSet set;

    Item &put(Tag tag, std::string text, char padding = ' ')
    {
        text.resize((text.size() + 1) / 2 * 2, padding);
        gdcm::DataElement element(gdcmTag(tag));
        element.SetByteValue(text.data(), static_cast<uint32_t>(text.size()));
        this->set.Replace(element);
        return *this;
    }
    Item &putUid(Tag tag, const std::string &uid) { return this->put(tag, uid, '\0'); }
    Item &put(Tag tag, int number) { return this->put(tag, std::to_string(number)); }
    Item &put(Tag tag, const std::vector<Item> &items)
    {
        gdcm::SmartPointer<gdcm::SequenceOfItems> sequence = new gdcm::SequenceOfItems;
        for (const Item &each : items) {
            gdcm::Item item;
            item.SetVLToUndefined();
            item.SetNestedDataSet(each.set);
            sequence->AddItem(item);
        }
        gdcm::DataElement element(gdcmTag(tag));
        element.SetValue(*sequence);
        element.SetVLToUndefined();
        this->set.Replace(element);
        return *this;
    }
};

// A decimal string has at most 16 characters.
std::string joinNumbers(const double *numbers, size_t count)
{
    std::string text;
    for (size_t i = 0; i < count; i++) {
        char digits[32];
        text.append(i ? "\\" : "");
        text.append(digits,
                    std::to_chars(digits, std::end(digits), std::round(numbers[i] * 1e4) / 1e4,
                                  std::chars_format::general, 9)
                        .ptr);
    }
    return text;
}

// Makes text a single value of at most `longest` bytes. A backslash would split it in two.
std::string fitted(std::string name, size_t longest)
{
    std::replace(name.begin(), name.end(), '\\', '/');
    std::replace_if(
        name.begin(), name.end(), [](unsigned char c) { return c < ' ' || c == 127; }, ' ');
    std::string cut(longest + 1, '\0');
    copyUtf8(name, cut.data(), cut.size());
    return cut.erase(cut.find('\0'));
}

struct Series {
    Item identity;
    std::string uid, study, frameOfReference;
    std::vector<Item> images; // a reference to each slice
};

void copyIdentity(const DicomHeader &header, Series *series)
{
    for (Tag tag : {Tag::PatientName, Tag::PatientID, Tag::BirthDate, Tag::Sex, Tag::StudyDate,
                    Tag::StudyTime, Tag::ReferringPhysician, Tag::PositionReference})
        series->identity.put(tag, toUtf8(header.text(tag), header.text(Tag::CharacterSet)));
    // Some series break the limit of 16 characters, which other programs may enforce.
    for (Tag tag : {Tag::StudyID, Tag::AccessionNumber})
        series->identity.put(tag,
                             fitted(toUtf8(header.text(tag), header.text(Tag::CharacterSet)), 16));
    series->uid = header.text(Tag::SeriesUID);
    series->study = header.text(Tag::StudyUID);
    series->frameOfReference = header.text(Tag::FrameOfReference);
}

trc_status readSeries(const std::vector<int> &frames, const std::vector<char> &paths,
                      Series *series, trc_error *error)
{
    std::map<std::string, Item> files;
    const char *path = paths.data();
    for (int frame : frames) {
        if (auto [file, isNew] = files.try_emplace(path); isNew) {
            gdcm::Reader reader;
            reader.SetFileName(path);
            bool isRead = reader.ReadUpToTag(gdcmTag(Tag::PositionReference));
            DicomHeader header(reader.GetFile());
            if (series->images.empty())
                copyIdentity(header, series);
            if (!isRead || header.text(Tag::SeriesUID) != series->uid)
                return trc_fail(error, TRC_INVALID, "The scan's files have changed. Reload it.");
            file->second.putUid(Tag::ReferencedClassUID, header.text(Tag::ClassUID))
                .putUid(Tag::ReferencedInstanceUID, header.text(Tag::InstanceUID));
        }
        series->images.push_back(files[path]);
        if (frame)
            series->images.back().put(Tag::ReferencedFrame, frame);
        path += std::strlen(path) + 1;
    }
    if (series->uid.empty() || series->study.empty() || series->frameOfReference.empty())
        return trc_fail(
            error, TRC_INVALID,
            "The scan lacks the UID of its study, series or frame of reference, which a "
            "structure set has to name. Save a .seg.nrrd.");
    return TRC_OK;
}

Item describeFile(const Series &series)
{
    gdcm::UIDGenerator uids;
    std::time_t now = std::time(nullptr);
    char dateAndTime[15] = {};
    (void)std::strftime(dateAndTime, sizeof dateAndTime, "%Y%m%d%H%M%S", std::localtime(&now));
    Item images = Item().putUid(Tag::SeriesUID, series.uid).put(Tag::ContourImages, series.images);
    Item study = Item()
                     .putUid(Tag::ReferencedClassUID, studyClass)
                     .putUid(Tag::ReferencedInstanceUID, series.study)
                     .put(Tag::ReferencedSeries, std::vector{images});
    Item frame = Item()
                     .putUid(Tag::FrameOfReference, series.frameOfReference)
                     .put(Tag::ReferencedStudies, std::vector{study});
    return Item(series.identity)
        .put(Tag::CharacterSet, "ISO_IR 192")
        .putUid(Tag::ClassUID, structureSetClass)
        .putUid(Tag::InstanceUID, uids.Generate())
        .putUid(Tag::SeriesUID, uids.Generate())
        .putUid(Tag::StudyUID, series.study)
        .putUid(Tag::FrameOfReference, series.frameOfReference)
        .put(Tag::Modality, "RTSTRUCT")
        .put(Tag::Manufacturer, "Trocar")
        .put(Tag::OperatorName, "")
        .put(Tag::SeriesNumber, 1)
        .put(Tag::InstanceNumber, 1)
        .put(Tag::StructureSetLabel, "Trocar")
        .put(Tag::StructureSetDate, std::string(dateAndTime, 8))
        .put(Tag::StructureSetTime, dateAndTime + 8)
        .put(Tag::ReferencedFramesOfReference, std::vector{frame});
}

void addRegions(const std::vector<LabelEntry> &entries, std::map<int, std::vector<Item>> &contours,
                const Series &series, Item *file)
{
    std::vector<Item> regions, shapes, observations;
    for (const LabelEntry &entry : entries) {
        std::array<double, 3> rgb{};
        std::transform(entry.color, entry.color + 3, rgb.begin(),
                       [](double n) { return std::round(255 * n); });
        regions.push_back(Item()
                              .put(Tag::RegionNumber, entry.label)
                              .putUid(Tag::RegionFrameOfReference, series.frameOfReference)
                              .put(Tag::RegionName, fitted(entry.name, 64))
                              .put(Tag::RegionAlgorithm, ""));
        shapes.push_back(Item()
                             .put(Tag::ReferencedRegion, entry.label)
                             .put(Tag::RegionColor, joinNumbers(rgb.data(), 3))
                             .put(Tag::Contours, contours[entry.label]));
        observations.push_back(Item()
                                   .put(Tag::ObservationNumber, entry.label)
                                   .put(Tag::ReferencedRegion, entry.label)
                                   .put(Tag::InterpretedType, "")
                                   .put(Tag::Interpreter, ""));
    }
    file->put(Tag::Regions, regions)
        .put(Tag::RegionContours, shapes)
        .put(Tag::Observations, observations);
}
} // namespace

trc_status encodeStructureSet(Message request, Message *reply, trc_error *error)
{
    const auto entries = request.take<LabelEntry>();
    const auto outlines = request.take<trc_outline>();
    const auto coordinates = request.take<double>();
    const auto slices = request.take<int>(), frames = request.take<int>();
    Series series;
    TRC_TRY(readSeries(frames, request.take<char>(), &series, error));
    std::map<int, std::vector<Item>> contours;
    for (size_t i = 0; i < outlines.size(); i++)
        contours[outlines[i].label].push_back(
            Item()
                .put(Tag::ContourImages, std::vector{series.images[slices[i]]})
                .put(Tag::ContourType, "CLOSED_PLANAR")
                .put(Tag::ContourPointCount, outlines[i].count)
                .put(Tag::ContourData, joinNumbers(&coordinates[3 * outlines[i].first],
                                                   size_t{3} * outlines[i].count)));
    Item file = describeFile(series);
    addRegions(entries, contours, series, &file);
    std::ostringstream stream;
    gdcm::Writer writer;
    writer.GetFile().SetDataSet(file.set);
    writer.GetFile().GetHeader().SetDataSetTransferSyntax(
        gdcm::TransferSyntax::ImplicitVRLittleEndian);
    writer.SetStream(stream);
    if (!writer.Write())
        return trc_fail(error, TRC_INVALID, "The structure set could not be encoded.");
    reply->bytes = stream.str();
    return TRC_OK;
}
} // namespace trocar

// Describes the slices in one DICOM file, without reading their pixels.
#include "DicomHeader.h"
#include "Tasks.h"

#include <gdcmReader.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace trocar
{
namespace
{
bool contains(const std::string &text, const char *word)
{
    return text.find(word) != std::string::npos;
}

template <size_t size> void copyAsAscii(const std::string &text, char (&target)[size])
{
    std::replace_copy_if(
        text.begin(), text.begin() + std::min(text.size(), size - 1), target,
        [](char letter) { return letter < ' ' || letter > '~'; }, '?');
}

trc_series_key findSeries(const DicomHeader &header)
{
    trc_series_key key{};
    key.patient = hashOf(header.text(Tag::PatientName) + '/' + header.text(Tag::PatientID));
    copyAsAscii(header.text(Tag::SeriesUID), key.uid);
    key.number = static_cast<int>(header.number(Tag::SeriesNumber, 0));
    return key;
}

// Fills in the fields that are the same for all frames of the file.
void describeFile(const DicomHeader &header, trc_dicom_frame *frame)
{
    static const std::map<std::string, trc_modality> modalities = {{"CT", TRC_MODALITY_CT},
                                                                   {"MR", TRC_MODALITY_MR},
                                                                   {"PT", TRC_MODALITY_PET},
                                                                   {"NM", TRC_MODALITY_PET},
                                                                   {"RTDOSE", TRC_MODALITY_DOSE}};
    frame->frame_count = std::max(static_cast<int>(header.number(Tag::NumberOfFrames, 1)), 1);
    frame->instance = hashOf(header.text(Tag::InstanceUID));
    std::string description = header.text(Tag::SeriesDescription);
    copyAsAscii(description, frame->ascii_description);
    copyUtf8(toUtf8(description.substr(0, 256), header.text(Tag::CharacterSet)), frame->description,
             sizeof frame->description);
    frame->frame_of_reference = hashOf(header.text(Tag::FrameOfReference));
    if (header.text(Tag::Units) == "BQML")
        frame->injection = findInjection(header);
    copyAsAscii(header.text(Tag::Modality), frame->modality_code);
    auto modality = modalities.find(frame->modality_code);
    frame->modality = modality == modalities.end() ? TRC_MODALITY_AUTO : modality->second;
    frame->is_localiser = contains(header.text(Tag::ImageType), "LOCALIZER");
    frame->acquisition =
        hashOf(header.text(Tag::AcquisitionNumber) + '/' + header.text(Tag::TriggerTime));
    frame->width = static_cast<int>(header.number(Tag::Columns, 0));
    frame->height = static_cast<int>(header.number(Tag::Rows, 0));
}

// Fills in the fields that tell apart the volumes of a series.
void describeContrast(const DicomHeader &header, trc_dicom_frame *frame)
{
    frame->echo_time =
        header.number(Tag::EchoTime, header.number(Tag::EffectiveEchoTime, 0, Tag::EchoMacro));
    double timeOfDay = header.number(Tag::AcquisitionTime, 0); // as HHMMSS
    frame->seconds = 3600 * std::floor(timeOfDay / 1e4) +
                     60 * std::floor(std::fmod(timeOfDay, 1e4) / 100) + std::fmod(timeOfDay, 100);
    frame->weighting = hashOf(header.text(Tag::BValue, Tag::DiffusionMacro) + '/' +
                              header.text(Tag::GradientOrientation) + '/' +
                              header.text(Tag::ComplexComponent, Tag::FrameTypeMacro));
    frame->image_type = hashOf(
        header.text(Tag::ImageType) + header.text(Tag::FrameType, Tag::FrameTypeMacro) + '/' +
        header.text(Tag::TemporalPosition) + header.text(Tag::TemporalIndex, Tag::ContentMacro) +
        '/' + header.text(Tag::StackID, Tag::ContentMacro));
}

// Returns how far each frame lies from the file's position, along the normal. The shifts are zero
// in an enhanced image, whose frames have their own positions. Returns none if the frames are not a
// stack of slices, as in a cine loop or a set of projections.
std::vector<double> findShifts(const DicomHeader &header, size_t count)
{
    if (count == 1 || header.describedFrames() > 0)
        return std::vector<double>(count <= std::max<size_t>(header.describedFrames(), 1) ? count
                                                                                          : 0);
    for (Tag tag : {Tag::GridFrameOffsets, Tag::SliceLocations})
        if (std::vector<double> shifts = header.numbers(tag); shifts.size() == count) {
            double first = shifts[0];
            for (double &shift : shifts)
                shift -= first;
            return shifts;
        }
    double step = header.number(Tag::SpacingBetweenSlices, header.number(Tag::SliceThickness, 0));
    bool projections =
        header.text(Tag::Modality) == "NM" && !contains(header.text(Tag::ImageType), "RECON");
    if (step == 0 || projections || header.has(Tag::FrameTime) || count > size_t{1} << 20)
        return {};
    std::vector<double> shifts(count);
    auto numbers = header.binary<uint16_t>(Tag::SliceNumbers); // they repeat in a gated scan
    for (size_t i = 0; i < count; i++)
        shifts[i] = step * (numbers.size() == count ? numbers[i] - 1 : static_cast<double>(i));
    return shifts;
}

// Sets the frame's position and axes. Returns false if the file does not give them.
bool placeFrame(const DicomHeader &header, double shift, trc_dicom_frame *frame)
{
    auto find = [&](Tag tag, Tag macro) {
        std::vector<double> found = header.numbers(tag, macro);
        return found.empty() ? header.numbers(tag, Tag::DetectorMacro) : found;
    };
    std::vector<double> position = find(Tag::Position, Tag::PositionMacro),
                        axes = find(Tag::Orientation, Tag::OrientationMacro),
                        spacing = header.numbers(Tag::PixelSpacing, Tag::MeasuresMacro);
    if (position.size() != 3 || axes.size() != 6 || spacing.size() != 2)
        return false;
    trc_place_frame(frame, position.data(), axes.data(), spacing.data(), shift);
    return true;
}

// Returns the file offset of the pixels if they can be read without a decoder, or else 0. `reader`
// must have stopped just before them.
size_t findPlainPixels(const gdcm::Reader &reader, const trc_dicom_frame &frame,
                       const std::string &path)
{
    const gdcm::TransferSyntax &syntax = reader.GetFile().GetHeader().GetDataSetTransferSyntax();
    if ((syntax != gdcm::TransferSyntax::ImplicitVRLittleEndian &&
         syntax != gdcm::TransferSyntax::ExplicitVRLittleEndian) ||
        frame.slice.type >= TRC_FLOAT32)
        return 0;
    size_t offset = reader.GetStreamCurrentPosition();
    size_t bytes =
        trc_scalar_size(frame.slice.type) * frame.width * frame.height * frame.frame_count;
    uint32_t length = 0;
    return trc_read_bytes(path.c_str(), offset - sizeof length, sizeof length, &length) &&
                   length == bytes + bytes % 2
               ? offset
               : 0;
}

DicomVerdict::Kind describeFrame(const DicomHeader &header, bool native, double shift,
                                 trc_dicom_frame *frame, trc_error *error)
{
    frame->index = static_cast<int>(header.frame);
    describeContrast(header, frame);
    frame->thickness = header.number(Tag::SliceThickness, 0, Tag::MeasuresMacro);
    double number = frame->frame_count > 1
                        ? header.number(Tag::InStackPosition, 0, Tag::ContentMacro)
                        : header.number(Tag::InstanceNumber, 0);
    header.garbled = false; // only the attributes from here on have to be valid
    DicomValues values;
    if (findValues(header, native, &values, error) != TRC_OK)
        return DicomVerdict::UnsupportedSlices;
    frame->slice = values.stored;
    frame->slice.number = static_cast<int>(number);
    frame->slice.type = values.table.empty() ? values.stored.type : TRC_FLOAT32;
    frame->coding = values.coding;
    frame->shown_inverted = values.shownInverted;
    copyAsAscii(values.unit, frame->unit);
    bool placed = !std::isnan(shift) && placeFrame(header, shift, frame);
    if (header.garbled) {
        trc_fail(error, TRC_INVALID, "Its position, spacing or scale is not a number.");
        return DicomVerdict::Damaged;
    }
    trc_fail(error, TRC_INVALID,
             "It does not give its position, orientation and pixel spacing, as the slices of a "
             "scan do.");
    return placed ? DicomVerdict::Slices : DicomVerdict::NoSlices;
}

DicomVerdict refuse(DicomVerdict verdict, DicomVerdict::Kind kind, const char *cause)
{
    verdict.kind = kind;
    trc_fail(&verdict.cause, TRC_INVALID, "%s", cause);
    return verdict;
}

DicomVerdict::Kind kindOf(const DicomHeader &header)
{
    std::string modality = header.text(Tag::Modality);
    return modality == "SEG"        ? DicomVerdict::Segmentation
           : modality == "RTSTRUCT" ? DicomVerdict::Structures
                                    : DicomVerdict::Slices;
}
} // namespace

DicomVerdict readDicomKind(const std::string &path)
{
    gdcm::Reader reader;
    reader.SetFileName(path.c_str());
    DicomVerdict verdict{};
    if (reader.CanRead() && reader.ReadUpToTag(gdcmTag(Tag::Modality)))
        verdict.kind = kindOf(DicomHeader(reader.GetFile()));
    return verdict;
}

DicomVerdict readDicomFrames(const std::string &path, std::vector<trc_dicom_frame> *frames)
{
    gdcm::Reader reader;
    reader.SetFileName(path.c_str());
    DicomVerdict verdict{};
    if (!reader.CanRead() ||
        !reader.ReadUpToTag(gdcmTag(Tag::PixelData), {gdcmTag(Tag::PixelData)}))
        return refuse(verdict, DicomVerdict::Damaged,
                      "It is not DICOM, NIfTI, NRRD or MetaImage, or is cut short or damaged.");
    DicomHeader header(reader.GetFile());
    if (kindOf(header) != DicomVerdict::Slices)
        return refuse(verdict, kindOf(header), "It holds labels. Choose one such file itself.");
    trc_dicom_frame frame{};
    frame.series = verdict.series = findSeries(header);
    if (header.text(Tag::Photometric).rfind("MONOCHROME", 0) != 0)
        return refuse(verdict, DicomVerdict::NoSlices, "It is DICOM, but not a grey image.");
    if (contains(header.text(Tag::ImageType), "MOSAIC"))
        return refuse(verdict, DicomVerdict::UnsupportedSlices,
                      "It is a mosaic of slices. Convert it to NIfTI.");
    describeFile(header, &frame);
    bool native = !reader.GetFile().GetHeader().GetDataSetTransferSyntax().IsEncapsulated();
    std::vector<double> shifts = findShifts(header, frame.frame_count);
    if (shifts.empty())
        shifts = {NAN};
    for (; header.frame < shifts.size() && verdict.kind == DicomVerdict::Slices; header.frame++) {
        verdict.kind = describeFrame(header, native, shifts[header.frame], &frame, &verdict.cause);
        if (header.frame == 0)
            frame.offset = findPlainPixels(reader, frame, path);
        frames->push_back(frame);
    }
    if (verdict.kind == DicomVerdict::NoSlices && frame.is_localiser)
        // A localiser without a position is no loss. Taking it out of its series avoids a warning.
        verdict.series = {};
    return verdict;
}
} // namespace trocar

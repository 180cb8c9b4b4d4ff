// Reads the attributes of a DICOM file, as they apply to one of its frames.
#ifndef TROCAR_SCAN_DICOM_HEADER_H
#define TROCAR_SCAN_DICOM_HEADER_H

#include "Protocol.h"

#include <gdcmSequenceOfItems.h>
#include <gdcmStringFilter.h>

#include <cstring>
#include <string>
#include <vector>

namespace trocar
{
// DICOM tags, with the group in the high 16 bits and the element in the low 16. A name that ends in
// Macro is a sequence that contains other attributes, such as a functional group of an enhanced
// (multi-frame) image.
enum class Tag : uint32_t {
    NoMacro = 0,
    CharacterSet = 0x00080005,
    ImageType = 0x00080008,
    InstanceUID = 0x00080018,
    AcquisitionTime = 0x00080032,
    Modality = 0x00080060,
    SeriesDescription = 0x0008103E,
    FrameType = 0x00089007,
    ComplexComponent = 0x00089208,
    PatientName = 0x00100010,
    PatientID = 0x00100020,
    SliceThickness = 0x00180050,
    EchoTime = 0x00180081,
    SpacingBetweenSlices = 0x00180088,
    TriggerTime = 0x00181060,
    FrameTime = 0x00181063,
    SliceLocations = 0x00182005,
    EffectiveEchoTime = 0x00189082,
    BValue = 0x00189087,
    GradientOrientation = 0x00189089,
    EchoMacro = 0x00189114,
    DiffusionMacro = 0x00189117,
    FrameTypeMacro = 0x00189226,
    SeriesUID = 0x0020000E,
    SeriesNumber = 0x00200011,
    AcquisitionNumber = 0x00200012,
    InstanceNumber = 0x00200013,
    Position = 0x00200032,
    Orientation = 0x00200037,
    TemporalPosition = 0x00200100,
    StackID = 0x00209056,
    InStackPosition = 0x00209057,
    ContentMacro = 0x00209111,
    PositionMacro = 0x00209113,
    OrientationMacro = 0x00209116,
    TemporalIndex = 0x00209128,
    Photometric = 0x00280004,
    NumberOfFrames = 0x00280008,
    Rows = 0x00280010,
    Columns = 0x00280011,
    PixelSpacing = 0x00280030,
    BitsAllocated = 0x00280100,
    BitsStored = 0x00280101,
    HighBit = 0x00280102,
    PixelRepresentation = 0x00280103,
    PaddingValue = 0x00280120,
    PaddingLimit = 0x00280121,
    RescaleIntercept = 0x00281052,
    RescaleSlope = 0x00281053,
    RescaleType = 0x00281054,
    ModalityTableMacro = 0x00283000,
    TableDescriptor = 0x00283002,
    TableType = 0x00283004,
    TableData = 0x00283006,
    MeasuresMacro = 0x00289110,
    RescaleMacro = 0x00289145,
    RealWorldMacro = 0x00409096,
    RealWorldTable = 0x00409212,
    RealWorldFirst = 0x00409216,
    RealWorldIntercept = 0x00409224,
    RealWorldSlope = 0x00409225,
    DetectorMacro = 0x00540022,
    SliceNumbers = 0x00540080,
    Units = 0x00541001,
    DoseUnits = 0x30040002,
    GridFrameOffsets = 0x3004000C,
    DoseScaling = 0x3004000E,
    SharedGroups = 0x52009229,
    PerFrameGroups = 0x52009230,
    FloatPixelData = 0x7FE00008,
    DoublePixelData = 0x7FE00009,
    PixelData = 0x7FE00010
};

inline gdcm::Tag gdcmTag(Tag tag)
{
    return {static_cast<uint32_t>(tag)};
}

class DicomHeader
{
public:
    explicit DicomHeader(const gdcm::File &file);

    // These return an attribute of the current frame, or an empty value if it is absent. They look
    // for the sequence `macro` in the frame's own functional groups, then in the shared ones, then
    // at the top level. If there is no such sequence, they look for `tag` at the top level.
    [[nodiscard]] std::string text(Tag tag, Tag macro = Tag::NoMacro) const;
    [[nodiscard]] std::string bytes(Tag tag, Tag macro = Tag::NoMacro) const;
    [[nodiscard]] std::vector<double> numbers(Tag tag, Tag macro = Tag::NoMacro) const;
    // Returns the first number, clamped to fit an int, or `otherwise` if there is none.
    [[nodiscard]] double number(Tag tag, double otherwise, Tag macro = Tag::NoMacro) const;

    // Returns the numbers of an attribute that is stored in binary rather than as text.
    template <typename Number>
    [[nodiscard]] std::vector<Number> binary(Tag tag, Tag macro = Tag::NoMacro) const
    {
        std::string all = this->bytes(tag, macro);
        std::vector<Number> found(all.size() / sizeof(Number));
        if (!found.empty())
            std::memcpy(found.data(), all.data(), found.size() * sizeof(Number));
        return found;
    }

    [[nodiscard]] bool has(Tag tag) const { return this->top.FindDataElement(gdcmTag(tag)); }
    // Returns how many frames have functional groups of their own; 0 unless the image is enhanced.
    [[nodiscard]] size_t describedFrames() const
    {
        return this->perFrame ? this->perFrame->GetNumberOfItems() : 0;
    }

    size_t frame = 0;             // the current frame, counted from 0
    mutable bool garbled = false; // set when a numeric attribute could not be parsed

private:
    using Sequence = gdcm::SmartPointer<gdcm::SequenceOfItems>;

    [[nodiscard]] gdcm::DataElement find(Tag tag, Tag macro) const;

    const gdcm::DataSet &top;
    Sequence shared, perFrame;
    gdcm::StringFilter strings;
};

// How a frame's stored pixel values become real values.
struct DicomValues {
    trc_slice stored; // only its type, bits, slope and intercept are set
    trc_pixel_coding coding;
    std::vector<double> table; // a lookup table that replaces the rescale, unless it is empty
    double firstInTable;       // the stored value of the table's first entry
    std::string unit;
    bool shownInverted;
};

// Finds how to decode the current frame's pixels. `native` means that they are not compressed.
// Fails if they have an unsupported number of bits.
trc_status findValues(const DicomHeader &header, bool native, DicomValues *values,
                      trc_error *error);

// Converts text to UTF-8, given the file's Specific Character Set. A byte that cannot be decoded
// becomes a question mark.
std::string toUtf8(const std::string &text, const std::string &characterSet);
} // namespace trocar
#endif

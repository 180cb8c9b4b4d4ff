// Finds how a DICOM frame's stored pixel values become real values.
#include "DicomHeader.h"

#include <map>

namespace trocar
{
namespace
{
trc_status findType(const DicomHeader &header, trc_slice *stored, trc_error *error)
{
    double bits = header.number(Tag::BitsAllocated, 0);
    if (header.has(Tag::FloatPixelData) || header.has(Tag::DoublePixelData)) {
        stored->type = header.has(Tag::FloatPixelData) ? TRC_FLOAT32 : TRC_FLOAT64;
        return TRC_OK;
    }
    if (bits != 8 && bits != 16 && bits != 32)
        return trc_fail(error, TRC_INVALID, "It has %g bits a pixel, not 8, 16 or 32.", bits);
    int type = bits == 8 ? TRC_INT8 : bits == 16 ? TRC_INT16 : TRC_INT32;
    stored->type =
        static_cast<trc_scalar_type>(type + (header.number(Tag::PixelRepresentation, 0) == 0));
    stored->bits = static_cast<int>(header.number(Tag::BitsStored, 0));
    return TRC_OK;
}

// Reinterprets a 16-bit attribute as signed if the pixels are signed.
double asStored(uint16_t number, const trc_slice &stored)
{
    return stored.type % 2 == 0 ? static_cast<int16_t>(number) : number;
}

// Reads the Modality LUT. Returns false if the file has none.
bool findModalityTable(const DicomHeader &header, DicomValues *values)
{
    auto descriptor = header.binary<uint16_t>(Tag::TableDescriptor, Tag::ModalityTableMacro);
    auto words = header.binary<uint16_t>(Tag::TableData, Tag::ModalityTableMacro);
    if (descriptor.size() != 3 || words.empty())
        return false;
    // The descriptor has the number of entries, the first stored value and the bits of an entry.
    size_t count = descriptor[0] ? descriptor[0] : 65536;
    if (auto bytes = header.binary<uint8_t>(Tag::TableData, Tag::ModalityTableMacro);
        words.size() < count && descriptor[2] == 8)
        values->table.assign(bytes.begin(), bytes.end());
    else
        values->table.assign(words.begin(), words.end());
    header.garbled |= values->table.size() < count;
    values->table.resize(count);
    values->firstInTable = asStored(descriptor[1], values->stored);
    return true;
}

// Reads the Real World Value Mapping, which is linear or a table. Returns false if there is none.
bool findRealWorldMapping(const DicomHeader &header, DicomValues *values)
{
    auto slope = header.binary<double>(Tag::RealWorldSlope, Tag::RealWorldMacro),
         intercept = header.binary<double>(Tag::RealWorldIntercept, Tag::RealWorldMacro);
    auto first = header.binary<uint16_t>(Tag::RealWorldFirst, Tag::RealWorldMacro);
    if (!slope.empty() && slope[0] != 0) {
        values->stored.slope = slope[0];
        values->stored.intercept = intercept.empty() ? 0 : intercept[0];
        return true;
    }
    if (values->stored.type < TRC_FLOAT32 && !first.empty()) {
        values->table = header.binary<double>(Tag::RealWorldTable, Tag::RealWorldMacro);
        values->firstInTable = asStored(first[0], values->stored);
    }
    return !values->table.empty();
}

// Finds the mapping to real values, and returns false if the stored values need none. The rescale
// takes precedence, because a real-world mapping beside it may give another quantity.
bool findScale(const DicomHeader &header, DicomValues *values)
{
    trc_slice &stored = values->stored;
    double slope =
        header.number(Tag::RescaleSlope, 1, Tag::RescaleMacro) * header.number(Tag::DoseScaling, 1);
    stored.slope = slope != 0 ? slope : 1;
    stored.intercept = header.number(Tag::RescaleIntercept, 0, Tag::RescaleMacro);
    return stored.slope != 1 || stored.intercept != 0 ||
           (stored.type < TRC_FLOAT32 && findModalityTable(header, values)) ||
           findRealWorldMapping(header, values);
}

std::string findUnit(const DicomHeader &header, const DicomValues &values)
{
    // A CT image that cannot store negative values is not in Hounsfield units. Nor is a map derived
    // from CT, which its Rescale Type gives away.
    std::string type = header.text(Tag::RescaleType, Tag::RescaleMacro);
    bool reachesAir = values.stored.type % 2 == 0 || values.stored.intercept < 0;
    if (header.text(Tag::Modality) == "CT" && values.table.empty() && reachesAir &&
        (type.empty() || type == "US" || type.find("HU") != std::string::npos ||
         type.find("ounsfield") != std::string::npos))
        return "HU";
    if (std::string kind = header.text(Tag::SuvType);
        header.text(Tag::Units) == "GML" && (kind.empty() || kind == "BW"))
        return "SUV";
    static const std::map<std::string, std::string> units = {
        {"GY", "Gy"}, {"BQML", "Bq/ml"}, {"GML", "g/ml"}, {"CNTS", "counts"}, {"CPS", "counts/s"}};
    auto found = units.find(header.text(Tag::DoseUnits) + header.text(Tag::Units));
    return found == units.end() ? "" : found->second;
}
} // namespace

trc_status findValues(const DicomHeader &header, bool native, DicomValues *values, trc_error *error)
{
    *values = {};
    TRC_TRY(findType(header, &values->stored, error));
    bool scaled = findScale(header, values);
    values->unit = findUnit(header, *values);
    trc_pixel_coding &coding = values->coding;
    coding.masked = native;
    coding.shift =
        native ? static_cast<int>(header.number(Tag::HighBit, 0) + 1 - values->stored.bits) : 0;
    auto padding = header.binary<uint16_t>(Tag::PaddingValue),
         limit = header.binary<uint16_t>(Tag::PaddingLimit);
    if (!padding.empty())
        trc_set_padding(&coding, &values->stored, padding[0], (limit.empty() ? padding : limit)[0],
                        values->unit == "HU");
    // MONOCHROME1 means that low values are bright. A measured quantity keeps its values and is
    // only shown inverted; plain shades of grey are inverted in the data.
    std::string modality = header.text(Tag::Modality);
    bool measured = scaled || !values->unit.empty() || modality == "PT" || modality == "NM" ||
                    values->stored.type >= TRC_FLOAT32;
    if (header.text(Tag::Photometric) == "MONOCHROME1")
        (measured ? values->shownInverted : coding.inverted) = true;
    return TRC_OK;
}
} // namespace trocar

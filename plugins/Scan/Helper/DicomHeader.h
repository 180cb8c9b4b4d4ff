// Reads the attributes of a DICOM file, as they apply to one of its frames.
#ifndef TROCAR_SCAN_DICOM_HEADER_H
#define TROCAR_SCAN_DICOM_HEADER_H

#include "DicomTags.h"
#include "Protocol.h"

#include <gdcmReader.h>
#include <gdcmSequenceOfItems.h>
#include <gdcmStringFilter.h>

#include <cstring>
#include <fstream>
#include <functional>
#include <string>
#include <vector>

namespace trocar
{
class DicomHeader
{
public:
    explicit DicomHeader(const gdcm::File &file) : DicomHeader(file, file.GetDataSet()) {}

    // Calls `visit` with each item of the sequence `tag`, as if that were a file of its own.
    void forEachItem(Tag tag, const std::function<void(const DicomHeader &)> &visit) const;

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

    DicomHeader(const gdcm::File &file, const gdcm::DataSet &top);
    [[nodiscard]] gdcm::DataElement find(Tag tag, Tag macro) const;

    const gdcm::File &file;
    const gdcm::DataSet &top;
    Sequence shared, perFrame;
    gdcm::StringFilter strings;
};

// A file that notices a read past its end. GDCM would silently make up the missing data.
struct BoundedFile : std::filebuf {
    std::streamsize xsgetn(char *bytes, std::streamsize wanted) override
    {
        std::streamsize got = std::filebuf::xsgetn(bytes, wanted);
        this->cutShort |= got < wanted && (got > 0 || wanted > 4);
        return got;
    }
    bool cutShort = false;
};

inline trc_status failAsDamaged(trc_error *error)
{
    return trc_fail(error, TRC_INVALID, "It is damaged. Copy it again.");
}

// Reads all of a file. Returns false if it is damaged or cut short.
bool readWhole(const std::string &path, gdcm::Reader *reader);

// Returns 0 for empty text.
inline uint64_t hashOf(const std::string &text)
{
    return text.empty() ? 0 : std::hash<std::string>()(text);
}

// Returns what is needed to turn a PET's Bq/ml into SUV.
trc_injection findInjection(const DicomHeader &header);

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

// Copies UTF-8 text into a zeroed array of `size` bytes. It cuts it short at a whole character.
void copyUtf8(const std::string &text, char *target, size_t size);
} // namespace trocar
#endif

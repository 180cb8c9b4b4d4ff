// Decodes the pixels of one DICOM file.
#include "DicomHeader.h"
#include "Tasks.h"

#include <gdcmPixmapReader.h>

namespace trocar
{
namespace
{
// Reads the stored pixel values of all frames, and decompresses them if necessary.
trc_status readStored(gdcm::PixmapReader &reader, const DicomHeader &header, bool isPixmap,
                      bool native, Voxels *pixels, trc_error *error)
{
    std::string floatPixels =
        header.bytes(Tag::FloatPixelData) + header.bytes(Tag::DoublePixelData);
    if (!floatPixels.empty()) {
        TRC_TRY(allocateVoxels(floatPixels.size(), pixels, error));
        floatPixels.copy(static_cast<char *>(pixels->data.get()), floatPixels.size());
        return TRC_OK;
    }
    if (!isPixmap)
        return failAsDamaged(error);
    gdcm::Pixmap &image = reader.GetPixmap();
    // GDCM mishandles pixels whose used bits are not the lowest. So it is told that all bits are
    // used, and trc_decode_pixels() shifts and masks them.
    if (native)
        image.GetPixelFormat().SetBitsStored(image.GetPixelFormat().GetBitsAllocated());
    TRC_TRY(allocateVoxels(image.GetBufferLength(), pixels, error));
    return image.GetBuffer(static_cast<char *>(pixels->data.get())) ? TRC_OK : failAsDamaged(error);
}

// Decodes each frame in place. If there is a lookup table, the pixels are replaced by floats.
trc_status decodeFrames(DicomHeader &header, bool native, Voxels *pixels, trc_error *error)
{
    auto count = static_cast<size_t>(header.number(Tag::Rows, 0) * header.number(Tag::Columns, 0));
    auto frames = static_cast<size_t>(std::max(header.number(Tag::NumberOfFrames, 1), 1.0));
    Voxels lookedUp;
    for (DicomValues values; header.frame < frames; header.frame++) {
        TRC_TRY(findValues(header, native, &values, error));
        size_t bytes = count * trc_scalar_size(values.stored.type);
        if (bytes * frames > pixels->size)
            return failAsDamaged(error);
        pixels->size = bytes * frames;
        char *framePixels = static_cast<char *>(pixels->data.get()) + header.frame * bytes;
        trc_decode_pixels(&values.coding, &values.stored, framePixels, count);
        if (header.frame == 0 && !values.table.empty())
            TRC_TRY(allocateVoxels(count * frames * sizeof(float), &lookedUp, error));
        if (values.table.empty() != !lookedUp.data)
            return failAsDamaged(error);
        trc_value_table table = {values.table.data(), static_cast<int>(values.table.size()),
                                 values.firstInTable};
        if (lookedUp.data)
            trc_look_up_pixels(&table, values.stored.type, framePixels, count,
                               static_cast<float *>(lookedUp.data.get()) + header.frame * count);
    }
    if (lookedUp.data)
        *pixels = lookedUp;
    return TRC_OK;
}
} // namespace

trc_status readDicomPixels(const std::string &path, Voxels *pixels, trc_error *error)
{
    BoundedFile file;
    file.open(path, std::ios::in | std::ios::binary);
    std::istream stream(&file);
    gdcm::PixmapReader reader;
    reader.SetStream(stream);
    bool isPixmap = reader.Read(); // always false for floating-point pixels
    const gdcm::TransferSyntax &syntax = reader.GetFile().GetHeader().GetDataSetTransferSyntax();
    // A deflated file is read in blocks, so a short last read is normal there.
    if (file.cutShort && !syntax.IsEncoded())
        return failAsDamaged(error);
    DicomHeader header(reader.GetFile());
    TRC_TRY(readStored(reader, header, isPixmap, !syntax.IsEncapsulated(), pixels, error));
    return decodeFrames(header, !syntax.IsEncapsulated(), pixels, error);
}
} // namespace trocar

#include "NiftiScan.h"

#include "scan/coordinates.h"

#include <libdeflate.h>
#include <nifti2_io.h>
#include <vtksys/SystemTools.hxx>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <map>

namespace trocar
{
namespace
{
constexpr const char *damaged = "It is cut short or damaged. Copy it again.";
constexpr char gzipLead = '\x1f';

using Image = std::unique_ptr<nifti_image, void (*)(nifti_image *)>;
using Stream = std::unique_ptr<znzptr, void (*)(znzFile)>;

// Opens a file for reading, and decompresses it if it is gzipped.
Stream openStream(const std::string &path)
{
    return {znzopen(path.c_str(), "rb", 1), [](znzFile file) { znzclose(file); }};
}

// Returns the file's header, or null. It avoids the library's own reader, which guesses at
// extensions and may open another file than the one named.
Image readHeader(const std::string &path)
{
    nifti_set_debug_level(0);
    char bytes[sizeof(nifti_2_header)] = {};
    Stream stream = openStream(path);
    size_t size = stream ? znzread(bytes, 1, sizeof bytes, stream.get()) : 0;
    int version = size <= sizeof bytes ? nifti_header_version(bytes, size) : -1;
    nifti_1_header first;
    nifti_2_header second;
    std::memcpy(&first, bytes, sizeof first);
    std::memcpy(&second, bytes, sizeof second);
    return {version < 0   ? nullptr
            : version < 2 ? nifti_convert_n1hdr2nim(first, nullptr)
                          : nifti_convert_n2hdr2nim(second, nullptr),
            nifti_image_free};
}

// Returns the existing file whose name is `path` with the extension `to` in place of `from`, or an
// empty string. The extension may be in upper case, or followed by .gz.
std::string findSibling(const std::string &path, const std::string &from, const std::string &to)
{
    using Tools = vtksys::SystemTools;
    size_t dot = Tools::LowerCase(path).rfind(from);
    for (const std::string &end : {to, Tools::UpperCase(to), to + ".gz"})
        if (dot != std::string::npos && Tools::FileExists(path.substr(0, dot) + end, true))
            return path.substr(0, dot) + end;
    return {};
}

trc_matrix matrixOf(const nifti_dmat44 &form)
{
    trc_matrix matrix;
    std::memcpy(matrix.m, form.m, sizeof matrix.m);
    return matrix;
}

class NiftiScan : public Scan
{
public:
    trc_status open(const std::string &path, trc_progress progress, trc_error *error) override;
    trc_status load(int first, int end, trc_progress progress, trc_error *error) override;

private:
    void readGeometry(const nifti_image &image, BlockHeader *header);
    void readModality(const nifti_image &image);
    trc_status readType(const nifti_image &image, BlockHeader *header, trc_error *error);
    trc_status readUncompressed(int first, int end, trc_progress progress, trc_error *error);
    trc_status inflateAll(bool *done, trc_error *error);
    trc_status readStream(int low, int count, trc_progress progress, trc_error *error);

    std::string file; // the file that has the voxels
    size_t dataStart = 0;
    int planes = 1; // the number of volumes in the file, which become components
    bool swapped = false;
};

void NiftiScan::readGeometry(const nifti_image &image, BlockHeader *header)
{
    trc_matrix sform = matrixOf(image.sto_xyz), qform = matrixOf(image.qto_xyz);
    trc_nifti_placement chosen = trc_choose_nifti_form(image.sform_code > 0 ? &sform : nullptr,
                                                       image.qform_code > 0 ? &qform : nullptr);
    if (chosen.forms_mirrored)
        this->warnings.emplace_back(
            "The file's qform is the mirror image of its sform. The scan is placed by the sform; "
            "check its left and right.");
    trc_matrix spacing = trc_matrix_identity();
    for (int axis = 0; axis < 3 && axis < image.ndim; axis++)
        spacing.m[axis][axis] = std::abs(image.pixdim[axis + 1]);
    double unit = image.xyz_units == NIFTI_UNITS_METER    ? 1000
                  : image.xyz_units == NIFTI_UNITS_MICRON ? 0.001
                                                          : 1;
    const double millimetres[3] = {unit, unit, unit}, unscaled[3] = {1, 1, 1};
    header->indexToWorld = trc_to_lps(chosen.form ? chosen.form : &spacing,
                                      chosen.form ? TRC_SPACE_RAS : TRC_SPACE_UNKNOWN, millimetres);
    header->oriented = chosen.form && std::string(image.descrip) != unoriented;
    // As in ITK, displacements are stored in RAS and other vectors in LPS.
    bool displacements = image.intent_code == NIFTI_INTENT_DISPVECT;
    header->vectors =
        header->components == 3 && (displacements || image.intent_code == NIFTI_INTENT_VECTOR);
    trc_matrix same = trc_matrix_identity();
    header->vectorsToWorld =
        trc_to_lps(&same, displacements ? TRC_SPACE_RAS : TRC_SPACE_LPS, unscaled);
}

// vtkScanWriter stores the modality and the unit in the header's intent name.
void NiftiScan::readModality(const nifti_image &image)
{
    std::string content = image.intent_name;
    size_t space = content.find(' ');
    if (image.intent_code == NIFTI_INTENT_LABEL || image.intent_code == NIFTI_INTENT_NEURONAME)
        this->modality = TRC_MODALITY_LABELS;
    else if (space != std::string::npos)
        this->modality = trc_modality_named(content.substr(0, space).c_str());
    for (const char *known : {"HU", "Gy", "Bq/ml", "g/ml", "counts", "counts/s"})
        if (this->modality && content.substr(space + 1) == known)
            this->unit = known;
}

trc_status NiftiScan::readType(const nifti_image &image, BlockHeader *header, trc_error *error)
{
    static const std::map<int, trc_scalar_type> types = {
        {DT_INT8, TRC_INT8},         {DT_UINT8, TRC_UINT8},       {DT_INT16, TRC_INT16},
        {DT_UINT16, TRC_UINT16},     {DT_INT32, TRC_INT32},       {DT_UINT32, TRC_UINT32},
        {DT_INT64, TRC_INT64},       {DT_UINT64, TRC_UINT64},     {DT_FLOAT32, TRC_FLOAT32},
        {DT_FLOAT64, TRC_FLOAT64},   {DT_RGB24, TRC_UINT8},       {DT_RGBA32, TRC_UINT8},
        {DT_COMPLEX64, TRC_FLOAT32}, {DT_COMPLEX128, TRC_FLOAT64}};
    auto type = types.find(image.datatype);
    if (type == types.end())
        return trc_fail(error, TRC_INVALID, "Its type of voxel, %s, is not supported.",
                        nifti_datatype_string(image.datatype));
    auto sizeOf = [&](int axis) {
        return axis <= image.ndim ? static_cast<int>(std::min<int64_t>(image.dim[axis], 1 << 30))
                                  : 1;
    };
    if (sizeOf(6) > 1 || sizeOf(7) > 1)
        return trc_fail(error, TRC_INVALID, "It has more than five dimensions.");
    header->type = type->second;
    for (int axis = 0; axis < 3; axis++)
        header->size[axis] = sizeOf(axis + 1);
    this->planes = static_cast<int>(std::min(1.0 * sizeOf(4) * sizeOf(5), 1e8));
    header->components =
        this->planes * (image.nbyper / static_cast<int>(trc_scalar_size(header->type)));
    bool scaled = image.scl_slope != 0 && image.datatype != DT_RGB24 && image.datatype != DT_RGBA32;
    header->slope = scaled ? image.scl_slope : 1;
    header->intercept = scaled ? image.scl_inter : 0;
    return TRC_OK;
}

trc_status NiftiScan::open(const std::string &path, trc_progress /*progress*/, trc_error *error)
{
    std::string pair = findPairHeader(path);
    Image image = readHeader(pair.empty() ? path : pair);
    if (!image)
        return trc_fail(error, TRC_INVALID, "It is not NIfTI, or its header is damaged.");
    this->file = pair.empty() ? path : findSibling(pair, ".hdr", ".img");
    if (this->file.empty())
        return trc_fail(error, TRC_INVALID, "Its voxels, in the .img file beside it, are missing.");
    BlockHeader header{};
    TRC_TRY(this->readType(*image, &header, error));
    this->readGeometry(*image, &header);
    this->readModality(*image);
    // Some programs leave the offset 0, which in a single file means right after the header.
    int64_t least = !pair.empty() ? 0 : image->nifti_type == NIFTI_FTYPE_NIFTI2_1 ? 544 : 352;
    this->dataStart = std::max(image->iname_offset, least);
    this->swapped = image->byteorder != nifti_short_order() && image->swapsize > 1;
    char lead = 0;
    bool compressed = pair.empty() ? trc_read_bytes(path.c_str(), 0, 1, &lead) && lead == gzipLead
                                   : nifti_is_gzfile(this->file.c_str());
    this->randomAccess = this->planes == 1 && !this->swapped && !compressed;
    return this->setBlock(header, error);
}

trc_status NiftiScan::readUncompressed(int first, int end, trc_progress progress, trc_error *error)
{
    size_t bytes = this->sliceBytes();
    TRC_TRY(trc_buffer_reserve(&this->pixels, end - first, bytes, "the scan", error));
    auto read = [&](int item) {
        trc_slice &slice = this->slices[first + item];
        char *own = static_cast<char *>(this->pixels.data) + item * bytes;
        slice.pixels = own;
        return trc_read_bytes(this->file.c_str(), this->dataStart + slice.source * bytes, bytes,
                              own);
    };
    int failed = -1;
    TRC_TRY(findFailure(end - first, read, progress, &failed, error));
    return failed < 0 ? TRC_OK : trc_fail(error, TRC_INVALID, "%s", damaged);
}

// Decompresses the whole file with libdeflate, which is several times as fast as zlib and verifies
// the checksum. `done` stays false if readStream() has to do it, as for a file of several gzip
// streams.
trc_status NiftiScan::inflateAll(bool *done, trc_error *error)
{
    std::error_code failure;
    size_t packed = std::filesystem::file_size(this->file, failure);
    size_t size = this->dataStart + this->sliceBytes() * this->stack.count;
    if (failure || size / 1100 > packed) // deflate cannot compress by more than this
        return trc_fail(error, TRC_INVALID, "%s", damaged);
    if (this->dataStart % 8 != 0)
        return TRC_OK;
    TRC_TRY(trc_buffer_reserve(&this->pixels, 1, size + packed, "the scan", error));
    auto *bytes = static_cast<char *>(this->pixels.data);
    std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor *)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater || !trc_read_bytes(this->file.c_str(), 0, packed, bytes + size))
        return TRC_OK;
    libdeflate_result result =
        libdeflate_gzip_decompress(inflater.get(), bytes + size, packed, bytes, size, nullptr);
    *done = result == LIBDEFLATE_SUCCESS;
    this->setVoxels(bytes + this->dataStart, 0, this->stack.count);
    return result == LIBDEFLATE_BAD_DATA ? trc_fail(error, TRC_INVALID, "%s", damaged) : TRC_OK;
}

// Reads `count` slices of each volume in the file, starting at the file's slice `low`.
trc_status NiftiScan::readStream(int low, int count, trc_progress progress, trc_error *error)
{
    size_t bytes = this->sliceBytes(), part = bytes / this->planes;
    size_t number = trc_scalar_size(this->slices[0].type);
    size_t voxel = number * this->stack.components / this->planes;
    TRC_TRY(trc_buffer_reserve(&this->pixels, count + 1, bytes, "the scan", error));
    char *voxels = static_cast<char *>(this->pixels.data), *stored = voxels + count * bytes;
    Stream stream = openStream(this->file);
    for (size_t plane = 0, done = 0; plane < static_cast<size_t>(this->planes); plane++) {
        auto start =
            static_cast<znz_off_t>(this->dataStart + (plane * this->stack.count + low) * part);
        if (!stream || znzseek(stream.get(), start, SEEK_SET) < 0)
            return trc_fail(error, TRC_INVALID, "%s", damaged);
        for (int k = 0; k < count; k++, done++) {
            if (progress.report && !progress.report(progress.context, static_cast<double>(done) /
                                                                          count / this->planes))
                return trc_fail(error, TRC_ABORTED, "Aborted.");
            if (znzread(stored, 1, part, stream.get()) != part)
                return trc_fail(error, TRC_INVALID, "%s", damaged);
            if (this->swapped)
                nifti_swap_Nbytes(static_cast<int64_t>(part / number), static_cast<int>(number),
                                  stored);
            trc_copy_strided(stored, part / voxel, voxel, this->planes,
                             voxels + k * bytes + plane * voxel);
        }
    }
    this->setVoxels(voxels, low, count);
    return TRC_OK;
}

trc_status NiftiScan::load(int first, int end, trc_progress progress, trc_error *error)
{
    if (this->randomAccess)
        return this->readUncompressed(first, end, progress, error);
    bool done = false;
    if (this->planes == 1 && !this->swapped && end - first == this->stack.count)
        TRC_TRY(this->inflateAll(&done, error));
    int low = std::min(this->slices[first].source, this->slices[end - 1].source);
    return done ? TRC_OK : this->readStream(low, end - first, progress, error);
}
} // namespace

std::string findPairHeader(const std::string &path)
{
    std::string name = vtksys::SystemTools::LowerCase(path);
    for (const char *end : {".hdr", ".img", ".hdr.gz", ".img.gz"})
        if (vtksys::SystemTools::StringEndsWith(name, end)) {
            // Other formats have these extensions too, DICOM among them.
            std::string header = end[1] == 'h' ? path : findSibling(path, ".img", ".hdr");
            return !header.empty() && readHeader(header) ? header : "";
        }
    return {};
}

std::unique_ptr<Scan> newNiftiScan()
{
    return std::make_unique<NiftiScan>();
}
} // namespace trocar

// Reads MetaImage files through MetaIO.
#include "Tasks.h"

#include <vtkmetaio/metaImage.h>

#include <algorithm>
#include <filesystem>

namespace trocar
{
namespace
{
using namespace vtkmetaio;

// Converts MetaIO's element type. Returns false if it is not a scalar number.
bool findType(MET_ValueEnumType stored, trc_scalar_type *type)
{
    if (stored < MET_CHAR || stored > MET_DOUBLE)
        return false;
    // MetaIO's types are in the order of trc_scalar_type, except for its two longs, which have the
    // size of its ints.
    *type = static_cast<trc_scalar_type>(stored - MET_CHAR - (stored >= MET_LONG ? 2 : 0));
    return true;
}
} // namespace

trc_status readMetaHeader(const std::string &path, BlockHeader *block, trc_error *error)
{
    MetaImage header;
    std::error_code ignored;
    if (!header.Read(path.c_str(), false) || !findType(header.ElementType(), &block->type))
        return trc_fail(error, TRC_INVALID, "It is not a MetaImage, or its header is damaged.");
    if (std::string data = header.ElementDataFileName();
        data.find('%') != std::string::npos &&
        std::filesystem::exists(std::filesystem::path(path).parent_path() / data, ignored))
        return trc_fail(error, TRC_INVALID,
                        "MetaIO takes \"%.80s\" for a pattern. Rename it without %%.",
                        data.c_str());
    int dimensions = header.NDims();
    if (dimensions != 2 && dimensions != 3)
        return trc_fail(error, TRC_INVALID, "It has %d dimensions. Save one volume.", dimensions);
    block->slope = header.ElementToIntensityFunctionSlope();
    block->intercept = header.ElementToIntensityFunctionOffset();
    double millimetres = header.DistanceUnits() == MET_DISTANCE_UNITS_CM   ? 10
                         : header.DistanceUnits() == MET_DISTANCE_UNITS_UM ? 0.001
                                                                           : 1;
    // As in ITK, only the matrix places a scan. The file counts as oriented if the matrix is not
    // the identity, or if it says RAI, which writers that know no orientation do not.
    block->oriented = header.AnatomicalOrientationAcronym() == std::string("RAI");
    trc_matrix &indexToWorld = block->indexToWorld = trc_matrix_identity();
    block->size[2] = 1;
    for (int axis = 0; axis < dimensions; axis++) {
        block->size[axis] = header.DimSize(axis);
        indexToWorld.m[axis][3] = millimetres * header.Offset(axis);
        for (int row = 0; row < dimensions; row++) {
            double direction = header.TransformMatrix(axis, row);
            indexToWorld.m[row][axis] = millimetres * header.ElementSpacing(axis) * direction;
            block->oriented |= dimensions == 3 && direction != (row == axis);
        }
    }
    block->components = header.ElementNumberOfChannels();
    return TRC_OK;
}

// MetaIO reports success even when data is missing. So the last byte of each slice is set to a
// sentinel that reading has to overwrite. If one remains, it may be a true value, and the file is
// read again with another sentinel.
trc_status readMetaVoxels(const std::string &path, Voxels *all, trc_error *error)
{
    BlockHeader header{};
    TRC_TRY(readMetaHeader(path, &header, error));
    size_t count = header.size[2], bytes = trc_scalar_size(header.type) * header.components *
                                           header.size[0] * header.size[1];
    TRC_TRY(allocateVoxels(count * bytes, all, error));
    auto *voxels = static_cast<unsigned char *>(all->data.get());
    std::vector<bool> written(count);
    for (unsigned char sentinel : {0xA5, 0x5A}) {
        for (size_t k = 1; k <= count; k++)
            voxels[k * bytes - 1] = sentinel;
        MetaImage image;
        if (!image.Read(path.c_str(), true, voxels))
            return trc_fail(error, TRC_INVALID, "Its data, \"%.100s\", is missing or cut short.",
                            image.ElementDataFileName());
        for (size_t k = 1; k <= count; k++)
            written[k - 1] = written[k - 1] || voxels[k * bytes - 1] != sentinel;
        if (std::count(written.begin(), written.end(), false) > 0)
            continue;
        if (image.BinaryData())
            image.ElementByteOrderFix();
        return TRC_OK;
    }
    return trc_fail(error, TRC_INVALID, "It is cut short or damaged. Copy it again.");
}
} // namespace trocar

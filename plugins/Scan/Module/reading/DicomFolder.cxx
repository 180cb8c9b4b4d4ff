#include "DicomFolder.h"

#include "HelperCalls.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>

namespace trocar
{
namespace
{
namespace fs = std::filesystem;

constexpr size_t maxFiles = 100000, maxFrames = 2 * maxFiles;

bool isTreeRoot(const fs::path &path)
{
    std::error_code ignored;
    return fs::is_directory(path, ignored) || path.filename() == "DICOMDIR" ||
           path.filename() == "dicomdir";
}

// macOS keeps a file's attributes in a companion file whose name starts with "._".
bool isAppleDouble(const fs::path &path)
{
    return path.filename().string().rfind("._", 0) == 0;
}

void takeReply(const trc_subprocess_call &call, int file, DicomFolder *folder)
{
    DicomVerdict verdict = {DicomVerdict::Damaged, {}, call.error};
    const auto *bytes = static_cast<const char *>(call.reply);
    if (call.answered)
        std::memcpy(&verdict, bytes, sizeof verdict);
    const std::string &path = folder->files[file];
    if (verdict.kind != DicomVerdict::Slices) {
        if (verdict.kind != DicomVerdict::Damaged || file == folder->chosenFile ||
            hasDicomMagic(path) || fs::path(path).extension() == ".dcm")
            folder->rejected.push_back({file, verdict});
        return;
    }
    for (size_t at = sizeof verdict; at < call.reply_size; at += sizeof(trc_dicom_frame)) {
        std::memcpy(&folder->frames.emplace_back(), bytes + at, sizeof(trc_dicom_frame));
        folder->frames.back().file = file;
    }
}

// Reads the headers in batches, so that a folder with too many slices is refused before they are
// all in memory.
trc_status readHeaders(DicomFolder *folder, trc_progress progress, trc_error *error)
{
    constexpr size_t batch = 1024;
    const size_t count = folder->files.size();
    for (size_t first = 0; first < count; first += batch) {
        size_t end = std::min(first + batch, count);
        HelperCalls calls;
        for (size_t file = first; file < end; file++)
            calls.add({Task::DicomFrames, 0, 0, 0}, folder->files[file], nullptr);
        auto fractionOf = [&](size_t files) {
            return static_cast<double>(files) / static_cast<double>(count);
        };
        trc_stretch range = {progress, fractionOf(first), fractionOf(end - first)};
        TRC_TRY(calls.run(trc_progress_along(&range), error));
        for (size_t file = first; file < end; file++)
            takeReply(calls.results()[file - first], static_cast<int>(file), folder);
        if (folder->frames.size() > maxFrames)
            return trc_fail(error, TRC_TOO_LARGE,
                            "There are over %zu slices. Choose the folder of one study.",
                            maxFrames);
    }
    return TRC_OK;
}

// Fails for a folder without slices. The message gives the commonest cause, and a file that has it.
trc_status refuseFolder(const DicomFolder &folder, trc_error *error)
{
    std::map<std::string, int> counts;
    const RejectedFile *example = nullptr;
    int highestCount = 0;
    for (const RejectedFile &each : folder.rejected)
        if (int count = ++counts[each.verdict.cause.message]; count > highestCount)
            highestCount = count, example = &each;
    if (!example)
        return trc_fail(
            error, TRC_INVALID,
            "There are no DICOM slices in the folder. Choose the scan's own folder or file.");
    return trc_fail(error, TRC_INVALID, "No file in it gives a slice. Of \"%.80s\": %s",
                    folder.nameOf(example->file).c_str(), example->verdict.cause.message);
}
} // namespace

std::string DicomFolder::nameOf(int file) const
{
    return fs::path(this->files[file]).filename();
}

bool hasDicomMagic(const std::string &path)
{
    std::string mark(4, ' ');
    std::ifstream(path, std::ios::binary).seekg(128).read(mark.data(), 4);
    return mark == "DICM";
}

trc_status listDicomFiles(const std::string &path, std::vector<std::string> *files,
                          trc_error *error)
{
    std::error_code failure, ignored;
    fs::path folder = fs::is_directory(path, ignored)
                          ? fs::canonical(path, ignored)
                          : fs::canonical(fs::absolute(path, ignored).parent_path(), ignored);
    bool recursive = isTreeRoot(path);
    size_t count = 0;
    for (fs::recursive_directory_iterator entry(
             folder, fs::directory_options::skip_permission_denied, failure);
         !failure && entry != end(entry); entry.increment(failure)) {
        if (!recursive)
            entry.disable_recursion_pending();
        if (++count > maxFiles)
            return trc_fail(error, TRC_TOO_LARGE,
                            "There are over %zu files. Choose the folder of one study.", maxFiles);
        if (entry->is_regular_file(ignored) && !isAppleDouble(entry->path()))
            files->push_back(entry->path());
    }
    std::sort(files->begin(), files->end());
    return failure ? trc_fail(error, TRC_INVALID, "Its folder cannot be listed: %s.",
                              failure.message().c_str())
                   : TRC_OK;
}

trc_status readDicomFolder(const std::string &path, DicomFolder *folder, trc_progress progress,
                           trc_error *error)
{
    TRC_TRY(listDicomFiles(path, &folder->files, error));
    bool tree = isTreeRoot(path);
    for (int file = 0; !tree && file < static_cast<int>(folder->files.size()); file++)
        if (folder->nameOf(file) == fs::path(path).filename())
            folder->chosenFile = file;
    if (!tree && folder->chosenFile < 0)
        return trc_fail(error, TRC_INVALID, "It is not DICOM, or its folder cannot be listed.");
    TRC_TRY(readHeaders(folder, progress, error));
    for (const RejectedFile &each : folder->rejected)
        if (each.file == folder->chosenFile)
            return trc_fail(error, TRC_INVALID, "%s%s", each.verdict.cause.message,
                            each.verdict.kind == DicomVerdict::NoSlices ? " Choose a slice." : "");
    return folder->frames.empty() ? refuseFolder(*folder, error) : TRC_OK;
}
} // namespace trocar

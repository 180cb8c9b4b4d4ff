// The scan reader's helper program. It answers requests until ParaView ends.
#include "Tasks.h"
#include "base/os/subprocess.h"

#include <cstring>

namespace trocar
{
namespace
{
void answerWithFrames(const std::string &path)
{
    std::vector<trc_dicom_frame> frames;
    DicomVerdict verdict = readDicomFrames(path, &frames);
    std::string reply(reinterpret_cast<const char *>(&verdict), sizeof verdict);
    if (verdict.kind == DicomVerdict::Slices)
        reply.append(reinterpret_cast<const char *>(frames.data()),
                     frames.size() * sizeof frames[0]);
    trc_subprocess_reply(TRC_OK, nullptr, reply.data(), reply.size());
}

void answerWithHeader(decltype(readNrrdHeader) *read, const std::string &path)
{
    BlockHeader header{};
    trc_error error;
    trc_status status = read(path, &header, &error);
    trc_subprocess_reply(status, &error, &header, status == TRC_OK ? sizeof header : 0);
}

void answerWithVoxels(decltype(readNrrdVoxels) *read, const Request &request,
                      const std::string &path)
{
    Voxels voxels;
    trc_error error;
    trc_status status = read(path, &voxels, &error);
    if (status == TRC_OK && voxels.size != request.total)
        status = trc_fail(&error, TRC_INVALID, "It has changed. Reload it.");
    if (status == TRC_OK)
        trc_subprocess_reply(status, nullptr,
                             static_cast<char *>(voxels.data.get()) + request.first, request.count);
    else
        trc_subprocess_reply(status, &error, nullptr, 0);
}

template <typename Work, typename Argument> void answerWithMessage(Work work, Argument argument)
{
    Message reply;
    trc_error error;
    trc_status status = work(std::move(argument), &reply, &error);
    trc_subprocess_reply(status, &error, reply.bytes.data(),
                         status == TRC_OK ? reply.bytes.size() : 0);
}

void answerWithKind(const std::string &path)
{
    DicomVerdict verdict = readDicomKind(path);
    trc_subprocess_reply(TRC_OK, nullptr, &verdict, sizeof verdict);
}

void answer(const Request &request, const std::string &rest)
{
    const std::string path = rest.substr(0, rest.find('\0'));
    switch (request.task) {
    case Task::DicomKind:
        return answerWithKind(path);
    case Task::NrrdLabels:
        return answerWithMessage(readNrrdLabels, path);
    case Task::Segmentation:
        return answerWithMessage(readSegmentation, path);
    case Task::Structures:
        return answerWithMessage(readStructures, path);
    case Task::StructureSetFile:
        return answerWithMessage(encodeStructureSet, Message{rest.substr(path.size() + 1)});
    case Task::DicomFrames:
        return answerWithFrames(path);
    case Task::DicomPixels:
        return answerWithVoxels(readDicomPixels, request, path);
    case Task::NrrdHeader:
        return answerWithHeader(readNrrdHeader, path);
    case Task::NrrdVoxels:
        return answerWithVoxels(readNrrdVoxels, request, path);
    case Task::MetaHeader:
        return answerWithHeader(readMetaHeader, path);
    case Task::MetaVoxels:
        return answerWithVoxels(readMetaVoxels, request, path);
    }
}
} // namespace
} // namespace trocar

// An uncaught exception ends the helper as a crash would, which fails only the current file.
int main()
{
    trc_subprocess_begin();
    trc_list bytes{};
    trocar::Request request{};
    while (trc_subprocess_receive(&bytes) && bytes.count >= sizeof request) {
        std::memcpy(&request, bytes.items, sizeof request);
        trocar::answer(request, {static_cast<char *>(bytes.items) + sizeof request,
                                 bytes.count - sizeof request});
    }
    trc_list_free(&bytes);
}

#include "HelperCalls.h"

#include <dlfcn.h>

#include <filesystem>
#include <memory>
#include <mutex>
#include <utility>

namespace trocar
{
namespace
{
constexpr char programName[] = "trocar-scan-helper";

// Returns the absolute path of the helper program, which lies beside the plugin. This runs when the
// plugin loads, because the working folder may change later.
std::string findProgram() noexcept
{
    Dl_info plugin{};
    dladdr(programName, &plugin);
    std::error_code ignored;
    return std::filesystem::absolute(plugin.dli_fname, ignored).replace_filename(programName);
}

const std::string program = findProgram();
} // namespace

HelperCalls::~HelperCalls()
{
    for (size_t call : this->owning)
        std::free(this->calls[call].reply);
}

void HelperCalls::add(const Request &request, const std::string &path, void *reply,
                      const Message &sent)
{
    std::error_code failure;
    std::string &bytes =
        this->requests.emplace_back(reinterpret_cast<const char *>(&request), sizeof request);
    bytes += std::filesystem::absolute(path, failure);
    bytes.append(1, '\0').append(sent.bytes);
    // The timeout is about twenty times what the slowest valid files take.
    uintmax_t size = std::filesystem::file_size(path, failure);
    double seconds = 1 + 2e-6 * static_cast<double>(request.total + (failure ? 0 : size));
    seconds += 1e-4 * static_cast<double>(sent.bytes.size()); // it may name a file in 20 bytes
    if (!reply)
        this->owning.push_back(this->calls.size());
    this->calls.push_back(
        {bytes.data(), bytes.size(), seconds, reply, reply ? request.count : 0, false, TRC_OK, {}});
}

trc_status HelperCalls::run(trc_progress progress, trc_error *error)
{
    // A call takes the idle pool for itself, because it may be re-entered: a progress report
    // processes the window's events, and one of those may open another file.
    using Pool = std::unique_ptr<trc_subprocess_pool, void (*)(trc_subprocess_pool *)>;
    static Pool idle(nullptr, trc_subprocess_pool_destroy);
    static std::mutex mutex;
    auto exchange = [](Pool pool) {
        std::scoped_lock lock(mutex);
        return std::exchange(idle, std::move(pool));
    };
    Pool pool = exchange({nullptr, trc_subprocess_pool_destroy});
    if (!pool) {
        trc_subprocess_pool *made = nullptr;
        TRC_TRY(trc_subprocess_pool_create(program.c_str(), &made, error));
        pool.reset(made);
    }
    trc_status status =
        trc_subprocess_run(pool.get(), this->calls.data(), this->calls.size(), progress, error);
    exchange(std::move(pool));
    return status;
}

trc_status callHelper(const Request &request, const std::string &path, void *reply,
                      trc_progress progress, trc_error *error)
{
    HelperCalls calls;
    calls.add(request, path, reply);
    TRC_TRY(calls.run(progress, error));
    const trc_subprocess_call &call = calls.results()[0];
    return call.status == TRC_OK ? TRC_OK : trc_fail(error, call.status, "%s", call.error.message);
}

trc_status exchangeWithHelper(Task task, const std::string &path, Message *message,
                              trc_progress progress, trc_error *error)
{
    HelperCalls calls;
    calls.add({task, 0, 0, 0}, path, nullptr, *message);
    TRC_TRY(calls.run(progress, error));
    const trc_subprocess_call &call = calls.results()[0];
    if (call.status != TRC_OK)
        return trc_fail(error, call.status, "%s", call.error.message);
    *message = {{static_cast<const char *>(call.reply), call.reply_size}};
    return TRC_OK;
}
} // namespace trocar

// Sends requests to the helper program, which parses files in a subprocess so that a damaged one
// cannot crash ParaView.
#ifndef TROCAR_SCAN_HELPER_CALLS_H
#define TROCAR_SCAN_HELPER_CALLS_H

#include "Scan/Helper/Protocol.h"
#include "base/os/subprocess.h"

#include <deque>
#include <string>
#include <vector>

namespace trocar
{
class HelperCalls
{
public:
    HelperCalls() = default;
    HelperCalls(const HelperCalls &) = delete;
    HelperCalls &operator=(const HelperCalls &) = delete;
    ~HelperCalls();

    // Queues a request. `reply` must have room for `request.count` bytes. If it is null, the reply
    // may have any size, and this object owns it.
    void add(const Request &request, const std::string &path, void *reply,
             const Message &sent = {});

    // Runs the queued requests. It fails only if the helper cannot start or the user aborts; each
    // request has its own status in results().
    trc_status run(trc_progress progress, trc_error *error);
    [[nodiscard]] const std::vector<trc_subprocess_call> &results() const { return this->calls; }

private:
    std::deque<std::string> requests;
    std::vector<trc_subprocess_call> calls;
    std::vector<size_t> owning;
};

// Runs a single request, and returns its status.
trc_status callHelper(const Request &request, const std::string &path, void *reply,
                      trc_progress progress, trc_error *error);

// Runs a single task whose reply has any size. It sends `message`, and replaces it by the reply.
trc_status exchangeWithHelper(Task task, const std::string &path, Message *message,
                              trc_progress progress, trc_error *error);
} // namespace trocar
#endif

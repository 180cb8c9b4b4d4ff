// Puts files to the helper program.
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

    // `reply` takes `request.count` bytes. If it is null, this object keeps a reply of any size.
    void add(const Request &request, const std::string &path, void *reply);

    // Fails only if the helper cannot start, or the user aborts.
    trc_status run(trc_progress progress, trc_error *error);
    [[nodiscard]] const std::vector<trc_call> &results() const { return this->calls; }

private:
    std::deque<std::string> requests;
    std::vector<trc_call> calls;
    std::vector<size_t> owning;
};

// Makes one call, and fails if that does.
trc_status callHelper(const Request &request, const std::string &path, void *reply,
                      trc_progress progress, trc_error *error);
} // namespace trocar
#endif

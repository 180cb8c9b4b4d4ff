// Reads what a PET's header says about the tracer and its decay.
#include "DicomHeader.h"

#include <cmath>
#include <iomanip>
#include <sstream>

namespace trocar
{
namespace
{
constexpr double day = 24 * 3600;

// Returns the seconds from 1970 to a DICOM date and time, or NaN if they cannot be read.
double secondsOf(const std::string &dateAndTime)
{
    std::tm parts{};
    std::istringstream text((dateAndTime + "0000").substr(0, 14));
    return dateAndTime.size() >= 12 && text >> std::get_time(&parts, "%Y%m%d%H%M%S")
               ? static_cast<double>(timegm(&parts))
               : NAN;
}
} // namespace

trc_injection findInjection(const DicomHeader &header)
{
    std::string corrections = header.text(Tag::Corrections),
                decay = header.text(Tag::DecayCorrection);
    if (corrections.find("ATTN") == std::string::npos || (decay != "START" && decay != "ADMIN"))
        return {};
    trc_injection injection = {header.number(Tag::Weight, 0),
                               header.number(Tag::InjectedDose, 0, Tag::TracerMacro),
                               header.number(Tag::HalfLife, 0, Tag::TracerMacro), 0, 0};
    if (decay == "ADMIN")
        return injection;
    // De-identification often shifts some dates and not others. A tracer that is gone within a day
    // needs only the time of day.
    bool needsDates = injection.half_life > day / 8;
    std::string injected = header.text(Tag::InjectionDateTime, Tag::TracerMacro),
                anyDate = "20000101";
    if (!needsDates)
        injected =
            anyDate + (injected.size() > 8 ? injected.substr(8)
                                           : header.text(Tag::InjectionTime, Tag::TracerMacro));
    auto sinceInjection = [&](Tag date, Tag time) {
        double seconds = secondsOf((needsDates ? header.text(date) : anyDate) + header.text(time)) -
                         secondsOf(injected);
        // A scan after midnight follows an injection before it.
        return std::isnan(seconds) ? INFINITY
                                   : seconds + (seconds < -day / 2 && !needsDates ? day : 0);
    };
    injection.elapsed = sinceInjection(Tag::SeriesDate, Tag::SeriesTime);
    injection.acquired = sinceInjection(Tag::AcquisitionDate, Tag::AcquisitionTime);
    return injection;
}
} // namespace trocar

#include "Tools/pipeline/Refusal.h"

#include <QCursor>
#include <QToolTip>

namespace trocar
{
void runAndReport(const std::function<QString()> &action)
{
    constexpr int millisecondsShown = 6000;
    QString remark;
    try {
        remark = action();
    } catch (const Refusal &refusal) {
        remark = refusal.why;
    }
    // The status bar is too narrow, and far from where the user looks.
    if (!remark.isEmpty())
        QToolTip::showText(QCursor::pos(), "<p>" + remark + "</p>", nullptr, {}, millisecondsShown);
}

void runAndReportRefusal(const std::function<void()> &action)
{
    runAndReport([&] {
        action();
        return QString();
    });
}
} // namespace trocar

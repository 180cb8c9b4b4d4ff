// How the toolbar tells the user that it cannot do what they asked.
#ifndef TROCAR_TOOLS_PIPELINE_REFUSAL_H
#define TROCAR_TOOLS_PIPELINE_REFUSAL_H

#include <QString>

#include <functional>

namespace trocar
{
// An exception that stops an action. To "refuse" is to throw one.
struct Refusal {
    QString why;
};

// Runs `action`, and shows the remark that it returns, or its refusal, beside the cursor. Every
// call from Qt or VTK into code that can refuse has to go through one of these two functions.
void runAndReport(const std::function<QString()> &action);

// Does the same for an action that has no remark.
void runAndReportRefusal(const std::function<void()> &action);
} // namespace trocar
#endif

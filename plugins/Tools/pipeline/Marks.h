// Adds and removes marks. A mark is a cut, release, pull or pin, and is stored as rows in one of
// the ChainMail filter's tables.
#ifndef TROCAR_TOOLS_PIPELINE_MARKS_H
#define TROCAR_TOOLS_PIPELINE_MARKS_H

#include "Tools/pipeline/Pipeline.h"
#include "chainmail/chainmail.h"

#include <cstring>

namespace trocar
{
// A table property of the ChainMail filter. Each row holds the doubles of one of the core's
// structs.
struct MarkTable {
    const char *property;
    const char *noun; // what the user calls one of its marks
    size_t columns, maxRows;
};

template <typename Row> inline constexpr size_t columnsOf = sizeof(Row) / sizeof(double);

inline constexpr MarkTable incisions = {"Incisions", "Cut", columnsOf<trc_incision>, TRC_MAX_ROWS};
inline constexpr MarkTable releases = {"Releases", "Release", columnsOf<trc_ball>, TRC_MAX_ROWS};
inline constexpr MarkTable pulls = {"Pulls", "Pull", columnsOf<trc_pull>, TRC_MAX_PULLS};
inline constexpr MarkTable pins = {"Pins", "Pin", columnsOf<trc_ball>, TRC_MAX_ROWS};

// These convert between a table's numbers and the core's structs.
template <typename Row> Numbers flatten(const Row *rows, size_t count = 1)
{
    Numbers numbers(count * columnsOf<Row>);
    std::memcpy(numbers.data(), rows, count * sizeof(Row));
    return numbers;
}

template <typename Row> Row rowAt(const Numbers &numbers, size_t index)
{
    Row row;
    std::memcpy(&row, &numbers[index * columnsOf<Row>], sizeof row);
    return row;
}

// A mark is one row, except that a cut is a run of rows that each start where the last ends.
struct Mark {
    const MarkTable *table;
    int number; // counted from 1 within its table
    size_t firstRow;
    Numbers rows;

    [[nodiscard]] QString name() const
    {
        return QString("%1 %2").arg(this->table->noun).arg(this->number);
    }
};

std::vector<Mark> marksOf(vtkSMProxy *chainMail);

// Returns the table's numbers with `rows` rounded and appended, and leaves the filter unchanged.
// Refuses if the table would pass its limit.
Numbers tableWithRows(vtkSMProxy *chainMail, const MarkTable &table, const Numbers &rows);

// Each of these is one step to undo.
void addMark(vtkSMProxy *chainMail, const MarkTable &table, const Numbers &rows);
void removeMark(vtkSMProxy *chainMail, const Mark &mark);
void removeAllMarks(vtkSMProxy *chainMail);
} // namespace trocar
#endif

#include "Tools/pipeline/Marks.h"

#include "Tools/pipeline/Patient.h"

namespace trocar
{
namespace
{
bool continuesCut(const Numbers &all, size_t row)
{
    return row > 0 && vtkVector3d(rowAt<trc_incision>(all, row).start) ==
                          vtkVector3d(rowAt<trc_incision>(all, row - 1).end);
}
} // namespace

std::vector<Mark> marksOf(vtkSMProxy *chainMail)
{
    std::vector<Mark> marks;
    for (const MarkTable *table : {&incisions, &releases, &pulls, &pins}) {
        Numbers all = numbersOf(chainMail, table->property);
        int count = 0;
        for (size_t row = 0; row < all.size() / table->columns; row++) {
            if (table != &incisions || !continuesCut(all, row))
                marks.push_back({table, ++count, row, {}});
            const double *numbers = &all[row * table->columns];
            marks.back().rows.insert(marks.back().rows.end(), numbers, numbers + table->columns);
        }
    }
    return marks;
}

Numbers tableWithRows(vtkSMProxy *chainMail, const MarkTable &table, const Numbers &rows)
{
    Numbers all = numbersOf(chainMail, table.property);
    double diagonal = Patient::of(chainMail).diagonal();
    for (double number : rows)
        all.push_back(roundToScale(number, diagonal));
    if (all.size() > table.columns * table.maxRows)
        throw Refusal{
            QString("%1 is full, at %2 rows. Erase some.").arg(table.property).arg(table.maxRows)};
    return all;
}

void addMark(vtkSMProxy *chainMail, const MarkTable &table, const Numbers &rows)
{
    Numbers all = tableWithRows(chainMail, table, rows);
    UndoScope undo(table.noun);
    setProperties(chainMail, {{table.property, all}});
}

void removeMark(vtkSMProxy *chainMail, const Mark &mark)
{
    Numbers all = numbersOf(chainMail, mark.table->property);
    auto first = all.begin() + static_cast<ptrdiff_t>(mark.firstRow * mark.table->columns);
    all.erase(first, first + static_cast<ptrdiff_t>(mark.rows.size()));
    UndoScope undo("Erase " + mark.name());
    setProperties(chainMail, {{mark.table->property, all}});
}

void removeAllMarks(vtkSMProxy *chainMail)
{
    Settings cleared = {{"PlaceIncision", 0.0}, {"PlaceRelease", 0.0}, {"PlacePull", 0.0}};
    for (const MarkTable *table : {&incisions, &releases, &pulls, &pins})
        cleared.push_back({table->property, Numbers{}});
    UndoScope undo("Reset");
    setProperties(chainMail, cleared);
}
} // namespace trocar

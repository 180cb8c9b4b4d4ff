#include "Common/lights/LightFile.h"

#include <vtkDelimitedTextReader.h>
#include <vtkMetaReader.h>
#include <vtkNew.h>
#include <vtkStringArray.h>
#include <vtkTable.h>
#include <vtkVersionMacros.h>
#include <vtksys/SystemTools.hxx>

#include <algorithm>
#include <regex>

namespace trocar
{
namespace
{
constexpr const char *surplusColumn = "(surplus)";
constexpr size_t longestHeader = 4096, longestNumber = 64;

vtkSmartPointer<vtkDelimitedTextReader> copyOf(vtkDelimitedTextReader *original)
{
    auto reader = vtkSmartPointer<vtkDelimitedTextReader>::New();
    reader->SetFileName(original->GetFileName());
    reader->SetHaveHeaders(original->GetHaveHeaders());
    reader->SetFieldDelimiterCharacters(original->GetFieldDelimiterCharacters());
    reader->SetAddTabFieldDelimiter(original->GetAddTabFieldDelimiter());
    reader->SetMergeConsecutiveDelimiters(original->GetMergeConsecutiveDelimiters());
    reader->SetUseStringDelimiter(original->GetUseStringDelimiter());
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 5, 0)
    reader->SetSkippedRecords(original->GetSkippedRecords());
    reader->SetCommentCharacters(original->GetCommentCharacters());
#endif
    return reader;
}

// Makes `reader` start at the header, which is the first line that names a column x, and use the
// delimiter next to that name. It also adds a last column, which catches fields that have no name.
void startAtHeader(vtkDelimitedTextReader *reader)
{
    vtkNew<vtkDelimitedTextReader> lineReader;
    lineReader->SetFileName(reader->GetFileName());
    lineReader->SetFieldDelimiterCharacters("\x01");
    lineReader->UseStringDelimiterOff();
    lineReader->Update();
    auto *lines = vtkStringArray::SafeDownCast(lineReader->GetOutput()->GetColumn(0));
    static const std::regex nameOfX(
        R"re((^[^a-z,;\t]*|[,;\t])[ "]*(x|points:0)(\s*[(\[][a-z]*[)\]])?[ "]*([,;\t]|$))re",
        std::regex::icase);
    std::string text, delimiter;
    for (vtkIdType row = 0; lines && row < lines->GetNumberOfValues(); row++) {
        const std::string &line = lines->GetValue(row);
        std::smatch found;
        if (!text.empty()) {
            text += line + '\n';
        } else if (line.size() < longestHeader && std::regex_search(line, found, nameOfX)) {
            delimiter = found.length(4) ? found.str(4) : found.str(1);
            text = line.substr(0, line.find_last_not_of(delimiter + ' ') + 1);
            text.append(delimiter).append(surplusColumn).append("\n");
        }
    }
    if (delimiter.size() != 1)
        return;
    reader->SetReadFromInputString(true);
    reader->SetInputString(text);
    reader->SetFieldDelimiterCharacters(delimiter.c_str());
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 5, 0)
    reader->SetSkippedRecords(0);
#endif
}

template <typename Visit> void forEachCell(vtkTable *table, Visit visit)
{
    for (vtkIdType column = 0; column < table->GetNumberOfColumns(); column++)
        if (auto *cells = vtkStringArray::SafeDownCast(table->GetColumn(column)))
            for (vtkIdType row = 0; row < cells->GetNumberOfValues(); row++)
                if (cells->GetValue(row).size() < longestNumber)
                    visit(cells->GetValue(row));
}

// Turns decimal commas into points. It does so only if some comma cannot be a thousands separator
// and no number has a point. Any commas that stay are refused later, with their row and column.
void replaceDecimalCommas(vtkTable *table)
{
    static const std::regex withComma(R"(\s*[-+]?\d*,\d+([eE][-+]?\d+)?\s*)"),
        thousands(R"(\s*[-+]?[1-9]\d{0,2},\d{3}\s*)"), withPoint(R"(\s*[-+]?\d*\.\d+\S*\s*)");
    auto has = [](const std::string &cell, char mark, const std::regex &form) {
        return cell.find(mark) != std::string::npos && std::regex_match(cell, form);
    };
    bool commas = false, points = false;
    forEachCell(table, [&](const std::string &cell) {
        commas = commas || (has(cell, ',', withComma) && !has(cell, ',', thousands));
    });
    forEachCell(table,
                [&](const std::string &cell) { points |= commas && has(cell, '.', withPoint); });
    if (commas && !points)
        forEachCell(table,
                    [](std::string &cell) { std::replace(cell.begin(), cell.end(), ',', '.'); });
}

trc_status refuseSurplus(vtkTable *table, trc_error *error)
{
    auto *surplus = vtkStringArray::SafeDownCast(table->GetColumnByName(surplusColumn));
    for (vtkIdType row = 0; surplus && row < surplus->GetNumberOfValues(); row++) {
        bool isNumber = false;
        vtkVariant(surplus->GetValue(row)).ToDouble(&isNumber);
        if (isNumber)
            return trc_fail(
                error, TRC_INVALID,
                "Row %lld of the lights has more numbers than there are columns. If its "
                "decimals have commas, write them with points, or part the columns with "
                "semicolons.",
                static_cast<long long>(row) + 1);
    }
    table->RemoveColumnByName(surplusColumn);
    return TRC_OK;
}
} // namespace

trc_status rereadAsText(vtkAlgorithm *source, vtkSmartPointer<vtkDataObject> *data,
                        trc_error *error)
{
    if (source->IsA("vtkPVPostFilter"))
        source = source->GetInputAlgorithm();
    if (auto *series = vtkMetaReader::SafeDownCast(source))
        source = series->GetReader();
    auto *original = vtkDelimitedTextReader::SafeDownCast(source);
    if (!original || !original->GetFileName() ||
        !vtksys::SystemTools::FileExists(original->GetFileName()))
        return TRC_OK;
    vtkSmartPointer<vtkDelimitedTextReader> reader = copyOf(original);
    if (original->GetHaveHeaders())
        startAtHeader(reader);
    reader->Update();
    *data = reader->GetOutput();
    replaceDecimalCommas(reader->GetOutput());
    return refuseSurplus(reader->GetOutput(), error);
}
} // namespace trocar

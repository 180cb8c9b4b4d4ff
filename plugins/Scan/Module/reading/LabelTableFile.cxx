// A row starts with its label. The name and the colour follow in either order, which covers the
// tables of 3D Slicer, FreeSurfer, ITK-SNAP and BIDS. Any other row is a title, a header or a
// comment.
#include "LabelTableFile.h"

#include "MessageSilencer.h"

#include <vtkDelimitedTextReader.h>
#include <vtkNew.h>
#include <vtkTable.h>
#include <vtkVariant.h>
#include <vtksys/SystemTools.hxx>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <regex>
#include <sstream>

namespace trocar
{
namespace
{
namespace fs = std::filesystem;
using Row = std::vector<std::string>;
constexpr uintmax_t largestFile = 8 << 20;
constexpr size_t longestField = 256;

// An empty `delimiter` gives each line as one field.
std::vector<Row> readRows(const std::string &path, const std::string &delimiter)
{
    vtkNew<vtkDelimitedTextReader> reader;
    MessageSilencer silencer(reader, {});
    std::ostringstream text;
    // The reader takes the number of columns from the first row, so that is made a wide one.
    for (int i = 0; i < 16 && !delimiter.empty(); i++)
        text << '#' << delimiter;
    std::string content = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
    text << "#\n" << content.substr(content.rfind("\xEF\xBB\xBF", 0) == 0 ? 3 : 0) << '\n';
    reader->SetReadFromInputString(true);
    reader->SetInputString(text.str());
    reader->SetFieldDelimiterCharacters(delimiter.empty() ? "\x01" : delimiter.c_str());
    reader->SetUseStringDelimiter(!delimiter.empty());
    reader->Update();
    vtkTable *table = reader->GetOutput();
    std::vector<Row> rows(table->GetNumberOfRows());
    for (vtkIdType row = 0; row < table->GetNumberOfRows(); row++)
        for (vtkIdType column = 0; column < table->GetNumberOfColumns(); column++) {
            std::string field = table->GetValue(row, column).ToString();
            field.erase(field.find_last_not_of(" \t") + 1).erase(0, field.find_first_not_of(" \t"));
            if (!field.empty())
                rows[row].push_back(field.substr(0, longestField));
        }
    return rows;
}

// Returns what follows the first label, or an empty string if no line has one.
std::string findDelimiter(const std::vector<Row> &lines)
{
    static const std::regex start(R"(^"?\d+"? *([\t,;])|^\d+ )");
    std::map<std::string, int> votes;
    for (const Row &line : lines)
        if (std::smatch found; !line.empty() && std::regex_search(line[0], found, start))
            votes[found.length(1) ? found.str(1) : " \t"]++;
    auto most = std::max_element(votes.begin(), votes.end(),
                                 [](const auto &a, const auto &b) { return a.second < b.second; });
    return most == votes.end() ? "" : most->first;
}

bool isNumber(const std::string &field)
{
    static const std::regex number(R"([-+]?\d+([.,]\d*)?([eE][-+]?\d+)?)");
    return std::regex_match(field, number);
}

// `hasColors` says whether three numbers in a row are a colour.
void describe(const Row &row, bool bySpaces, bool hasColors, Label *label)
{
    static const std::regex hex("#[0-9a-fA-F]{6}");
    auto color = std::search_n(row.begin() + 1, row.end(), 3, true,
                               [](const std::string &field, bool) { return isNumber(field); });
    auto colorEnd = std::find_if_not(color, row.end(), isNumber);
    // Between spaces, a name may end in a number of its own, as in "rib 5 241 214 145 255".
    color += bySpaces && color > row.begin() + 1 && colorEnd - color > 4 ? colorEnd - color - 4 : 0;
    bool inBytes = std::none_of(color, std::min(color + 3, colorEnd), [](const std::string &field) {
        return field.find_first_of(".,") != std::string::npos;
    });
    for (int i = 0; hasColors && color != row.end() && i < 3; i++) {
        std::string digits = color[i];
        std::replace(digits.begin(), digits.end(), ',', '.');
        label->color[i] = std::clamp(vtkVariant(digits).ToDouble() / (inBytes ? 255 : 1), 0.0, 1.0);
    }
    std::string name;
    for (auto field = row.begin() + 1; field != row.end(); ++field)
        if (std::regex_match(*field, hex))
            for (int i = 0; i < 3; i++)
                label->color[i] = std::stoi(field->substr(1 + 2 * i, 2), nullptr, 16) / 255.0;
        else if ((field < color || field >= colorEnd) && (bySpaces || name.empty()))
            name += (name.empty() ? "" : " ") + *field;
    label->name = name.empty() ? label->name : name;
}
} // namespace

trc_status readLabelTableFile(const std::string &path, LabelTable *table, trc_error *error)
{
    std::error_code failure;
    if (fs::file_size(path, failure) > largestFile)
        return trc_fail(error, TRC_INVALID, "Its label table cannot be read: %s.",
                        failure ? failure.message().c_str() : "It has over 8 MB");
    static const std::regex whole(R"(\d{1,5})"), red("(color_?)?r(ed)?", std::regex::icase);
    const std::string delimiter = findDelimiter(readRows(path, ""));
    const bool bySpaces = delimiter.size() > 1;
    bool hasColors = true;
    table->clear();
    for (const Row &row : delimiter.empty() ? std::vector<Row>{} : readRows(path, delimiter)) {
        if (row.size() < 2 || row[0][0] == '#')
            continue;
        if (!std::regex_match(row[0], whole)) {
            // A header that names its columns and no red one has other numbers, such as volumes.
            hasColors &= bySpaces || row.size() < 5 ||
                         std::any_of(row.begin(), row.end(),
                                     [](auto &f) { return std::regex_match(f, red); });
        } else if (int number = std::stoi(row[0]); number > 0 && number <= TRC_MAX_LABEL) {
            describe(row, bySpaces, hasColors, &((*table)[number] = describeLabel({}, number)));
        }
    }
    if (table->empty())
        return trc_fail(error, TRC_INVALID,
                        "No row of its label table starts with a label and goes on with a name. "
                        "Save the table so, as UTF-8 text.");
    return TRC_OK;
}

LabelTable findLabelTableBeside(const std::string &path)
{
    fs::path stem = fs::path(path).replace_extension();
    if (vtksys::SystemTools::LowerCase(stem.extension()) == ".nii")
        stem.replace_extension();
    LabelTable table;
    for (std::string extension : {".tsv", ".csv", ".txt", ".ctbl"})
        for (const std::string &end : {extension, vtksys::SystemTools::UpperCase(extension)})
            if (readLabelTableFile(stem.string() + end, &table, nullptr) == TRC_OK)
                return table;
    return {};
}
} // namespace trocar

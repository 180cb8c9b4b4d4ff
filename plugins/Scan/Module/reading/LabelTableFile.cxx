// A row starts with its label. The name and the colour follow in either order, which covers the
// tables of 3D Slicer, FreeSurfer, ITK-SNAP and BIDS. Any other row is a title, a header or a
// comment.
#include "LabelTableFile.h"

#include <vtkVariant.h>
#include <vtksys/SystemTools.hxx>

#include <iconv.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <regex>
#include <sstream>
#include <utility>

namespace trocar
{
namespace
{
namespace fs = std::filesystem;
using Row = std::vector<std::string>;
constexpr uintmax_t largestFile = 8 << 20;
constexpr size_t longestLine = 1024;

bool isUtf8(std::string text)
{
    std::string copy = text;
    char *in = text.data(), *out = copy.data();
    size_t left = text.size(), room = left;
    iconv_t checker = iconv_open("UTF-8", "UTF-8");
    iconv(checker, &in, &left, &out, &room);
    iconv_close(checker);
    return left == 0 && text.find('\0') == std::string::npos;
}

std::vector<std::string> splitLines(std::string text)
{
    std::replace(text.begin(), text.end(), '\r', '\n');
    std::istringstream stream(text.substr(text.rfind("\xEF\xBB\xBF", 0) == 0 ? 3 : 0));
    std::vector<std::string> lines;
    for (std::string line; std::getline(stream, line);)
        if (size_t first = line.find_first_not_of(' ');
            first != std::string::npos && line.size() < longestLine)
            lines.push_back(line.substr(first));
    return lines;
}

// VTK's text reader would take a backslash for an escape, and lose the text around a quote.
std::vector<Row> splitFields(const std::vector<std::string> &lines, const std::string &delimiters)
{
    const std::regex field(R"re( *(?:"((?:[^"]|"")*)"|([^)re" + delimiters + "]*?)) *(?:[" +
                           delimiters + "]|$)"),
        doubled("\"\"");
    std::vector<Row> rows;
    for (const std::string &line : lines) {
        Row &row = rows.emplace_back();
        for (std::sregex_iterator found(line.begin(), line.end(), field), end; found != end;
             ++found)
            row.push_back(std::regex_replace(found->str(1), doubled, "\"") + found->str(2));
    }
    return rows;
}

// If a header names the labels' and the names' columns, each row is cut down to those and the
// colour's.
void arrangeByHeader(std::vector<Row> *rows)
{
    constexpr const char *titles[] = {"(label_? ?)?(label|id|index|value|number|no\\.?)",
                                      "((label|segment|structure)_? ?)?name",
                                      "(color_?)?r(ed)?",
                                      "(color_?)?g(reen)?",
                                      "(color_?)?b(lue)?",
                                      "colou?r"};
    constexpr size_t mostTitleRows = 20;
    std::vector<size_t> columns;
    for (size_t number = 0; number < std::min(rows->size(), mostTitleRows) && columns.empty();
         number++) {
        const Row &row = (*rows)[number];
        for (const char *title : titles) {
            const std::regex form(title, std::regex::icase);
            columns.push_back(
                std::find_if(row.begin(), row.end(),
                             [&](auto &field) { return std::regex_match(field, form); }) -
                row.begin());
            columns.back() = columns.back() < row.size() ? columns.back() : SIZE_MAX;
        }
        if (columns[0] == SIZE_MAX || columns[1] == SIZE_MAX)
            columns.clear();
    }
    for (size_t number = 0; !columns.empty() && number < rows->size(); number++) {
        const Row all = std::exchange((*rows)[number], {});
        for (size_t column : columns)
            (*rows)[number].push_back(column < all.size() ? all[column] : "");
        if ((*rows)[number][0].empty())
            (*rows)[number].clear();
    }
}

// Returns what most lines have between their fields, or an empty string if none has any.
std::string findDelimiter(const std::vector<std::string> &lines)
{
    static const std::regex start(R"(^\d+ +[^ \t,;]|([\t,;]))");
    std::map<std::string, int> votes;
    for (const std::string &line : lines)
        if (std::smatch found; line[0] != '#' && std::regex_search(line, found, start))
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

// Three numbers in a row are a colour.
void describe(const Row &row, bool bySpaces, Label *label)
{
    static const std::regex hex("#[0-9a-fA-F]{6}");
    auto color = std::search_n(row.begin() + 1, row.end(), 3, true,
                               [](const std::string &field, bool) { return isNumber(field); });
    auto colorEnd = std::find_if_not(color, row.end(), isNumber);
    // Between spaces, a name may end in a number of its own, as in "rib 5 241 214 145 255".
    color += bySpaces && color > row.begin() + 1 && colorEnd - color > 4 ? colorEnd - color - 4 : 0;
    // Amounts are fractions if they have decimals and none is over 1, and otherwise bytes.
    bool hasDecimals = false;
    for (int i = 0; color != row.end() && i < 3; i++) {
        std::string digits = color[i];
        std::replace(digits.begin(), digits.end(), ',', '.');
        hasDecimals |= digits.find('.') != std::string::npos;
        label->color[i] = std::clamp(vtkVariant(digits).ToDouble(), 0.0, 255.0);
    }
    if (color != row.end() &&
        !(hasDecimals && *std::max_element(label->color.begin(), label->color.end()) <= 1))
        for (double &amount : label->color)
            amount /= 255;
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
    static const std::regex whole(R"(\d{1,5}([.,]0*)?)");
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    if (!isUtf8(text.str()))
        return trc_fail(error, TRC_INVALID,
                        "Its label table is not UTF-8 text. Save it as that, or as CSV UTF-8.");
    const std::vector<std::string> lines = splitLines(text.str());
    const std::string delimiter = findDelimiter(lines);
    const bool bySpaces = delimiter.size() > 1;
    std::vector<Row> rows = delimiter.empty() ? std::vector<Row>{} : splitFields(lines, delimiter);
    if (!bySpaces)
        arrangeByHeader(&rows);
    table->clear();
    for (Row &row : rows) {
        row.erase(std::remove(row.begin(), row.end(), ""), row.end());
        const int number =
            row.size() > 1 && std::regex_match(row[0], whole) ? std::stoi(row[0]) : 0;
        if (number > 0 && number <= TRC_MAX_LABEL)
            describe(row, bySpaces, &((*table)[number] = describeLabel({}, number)));
    }
    if (table->empty())
        return trc_fail(error, TRC_INVALID,
                        "No row of its label table starts with a label and goes on with a name. "
                        "Put the labels in its first column.");
    return TRC_OK;
}

LabelTable findLabelTableBeside(const std::string &path, std::vector<std::string> *warnings)
{
    fs::path stem = fs::path(path).replace_extension();
    if (vtksys::SystemTools::LowerCase(stem.extension()) == ".nii")
        stem.replace_extension();
    LabelTable table;
    for (std::string extension : {".tsv", ".csv", ".txt", ".ctbl"})
        for (const std::string &end : {extension, vtksys::SystemTools::UpperCase(extension)}) {
            const std::string name = stem.string() + end;
            trc_error error;
            if (readLabelTableFile(name, &table, &error) == TRC_OK)
                return table;
            if (std::error_code ignored; fs::exists(name, ignored))
                warnings->push_back("The labels got no names from \"" +
                                    fs::path(name).filename().string() + "\". " + error.message);
        }
    return {};
}
} // namespace trocar

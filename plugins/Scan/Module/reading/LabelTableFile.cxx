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
    // Pandas writes its own row numbers first, under an empty title.
    const bool skipsFirst =
        lines[0][0] == delimiters[0] && lines[0].find_first_not_of(delimiters) == 1;
    for (const std::string &line : lines) {
        Row &row = rows.emplace_back();
        for (std::sregex_iterator found(line.begin(), line.end(), field), end; found != end;
             ++found)
            if (std::string text = std::regex_replace(found->str(1), doubled, "\"") + found->str(2);
                !text.empty() && !(skipsFirst && found->position() == 0))
                row.push_back(text);
    }
    return rows;
}

// Returns what follows the first label, or an empty string if no line has one.
std::string findDelimiter(const std::vector<std::string> &lines)
{
    static const std::regex start(R"(^"?\d+"? *([\t,;])|^\d+ )");
    std::map<std::string, int> votes;
    for (const std::string &line : lines)
        if (std::smatch found; std::regex_search(line, found, start))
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
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    if (!isUtf8(text.str()))
        return trc_fail(error, TRC_INVALID,
                        "Its label table is not UTF-8 text. Save it as that, or as CSV UTF-8.");
    const std::vector<std::string> lines = splitLines(text.str());
    const std::string delimiter = findDelimiter(lines);
    const bool bySpaces = delimiter.size() > 1;
    bool hasColors = true;
    table->clear();
    for (const Row &row : delimiter.empty() ? std::vector<Row>{} : splitFields(lines, delimiter)) {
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

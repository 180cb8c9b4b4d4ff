// Decodes DICOM's character sets with iconv.
#include "DicomHeader.h"

#include <iconv.h>

#include <algorithm>
#include <regex>

namespace trocar
{
namespace
{
// Returns iconv's name for a character set, which DICOM names by its ISO-IR number. If the file
// names several, the first in this list is used.
const char *encodingOf(const std::string &characterSet)
{
    constexpr std::pair<const char *, const char *> encodings[] = {
        {"IR 192", "UTF-8"},         {"GB18030", "GB18030"},     {"GBK", "GBK"},
        {"IR 159", "ISO-2022-JP-2"}, {"IR 87", "ISO-2022-JP-3"}, {"IR 149", "EUC-KR"},
        {"IR 58", "GB2312"},         {"IR 101", "ISO-8859-2"},   {"IR 109", "ISO-8859-3"},
        {"IR 110", "ISO-8859-4"},    {"IR 144", "ISO-8859-5"},   {"IR 127", "ISO-8859-6"},
        {"IR 126", "ISO-8859-7"},    {"IR 138", "ISO-8859-8"},   {"IR 148", "ISO-8859-9"},
        {"IR 203", "ISO-8859-15"},   {"IR 166", "TIS-620"},      {"IR 13", "SHIFT_JIS"}};
    for (auto [term, encoding] : encodings)
        if (characterSet.find(term) != std::string::npos)
            return encoding;
    return "ISO-8859-1";
}
} // namespace

std::string toUtf8(const std::string &text, const std::string &characterSet)
{
    if (std::all_of(text.begin(), text.end(), [](char byte) { return byte >= ' ' && byte <= '~'; }))
        return text;
    // These escape sequences only announce the bytes above 127, which iconv decodes without them.
    std::string source = std::regex_replace(text, std::regex("\x1b(\\$?\\)|-)[@-~]"), "");
    std::string decoded(4 * source.size(), '\0');
    iconv_t decoder = iconv_open("UTF-8", encodingOf(characterSet));
    if (reinterpret_cast<intptr_t>(decoder) == -1)
        return "?";
    char *in = source.data(), *out = decoded.data();
    size_t left = source.size(), room = decoded.size();
    while (iconv(decoder, &in, &left, &out, &room) == static_cast<size_t>(-1) && left && room)
        *out++ = '?', room--, in++, left--;
    iconv_close(decoder);
    decoded.resize(decoded.size() - room);
    std::replace_if(
        decoded.begin(), decoded.end(), [](unsigned char byte) { return byte < ' '; }, '?');
    return decoded;
}

void copyUtf8(const std::string &text, char *target, size_t size)
{
    size_t length = std::min(text.size(), size - 1);
    while (length > 0 && (text[length] & 0xC0) == 0x80)
        length--;
    text.copy(target, length);
}
} // namespace trocar

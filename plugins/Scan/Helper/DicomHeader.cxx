#include "DicomHeader.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace trocar
{
namespace
{
using Sequence = gdcm::SmartPointer<gdcm::SequenceOfItems>;

Sequence sequenceIn(const gdcm::DataSet &set, Tag tag)
{
    Sequence found = set.FindDataElement(gdcmTag(tag))
                         ? set.GetDataElement(gdcmTag(tag)).GetValueAsSQ()
                         : Sequence();
    return found && found->GetNumberOfItems() > 0 ? found : Sequence();
}
} // namespace

bool readWhole(const std::string &path, gdcm::Reader *reader)
{
    BoundedFile file;
    file.open(path, std::ios::in | std::ios::binary);
    std::istream stream(&file);
    reader->SetStream(stream);
    // A deflated file is read in blocks, so a short last read is normal there.
    return reader->Read() &&
           (!file.cutShort || reader->GetFile().GetHeader().GetDataSetTransferSyntax().IsEncoded());
}

void DicomHeader::forEachItem(Tag tag, const std::function<void(const DicomHeader &)> &visit) const
{
    Sequence items = sequenceIn(this->top, tag);
    for (size_t i = 1; items && i <= items->GetNumberOfItems(); i++) {
        DicomHeader item(this->file, items->GetItem(i).GetNestedDataSet());
        visit(item);
        this->garbled |= item.garbled;
    }
}

DicomHeader::DicomHeader(const gdcm::File &file, const gdcm::DataSet &top)
    : file(file), top(top), shared(sequenceIn(top, Tag::SharedGroups)),
      perFrame(sequenceIn(top, Tag::PerFrameGroups))
{
    this->strings.SetFile(file);
}

gdcm::DataElement DicomHeader::find(Tag tag, Tag macro) const
{
    Sequence holder;
    for (auto [groups, item] : {std::pair{this->perFrame, this->frame + 1}, {this->shared, 1}})
        if (macro != Tag::NoMacro && !holder && groups && groups->GetNumberOfItems() >= item)
            holder = sequenceIn(groups->GetItem(item).GetNestedDataSet(), macro);
    if (macro != Tag::NoMacro && !holder)
        holder = sequenceIn(this->top, macro);
    const gdcm::DataSet &set = holder ? holder->GetItem(1).GetNestedDataSet() : this->top;
    return set.FindDataElement(gdcmTag(tag)) ? set.GetDataElement(gdcmTag(tag))
                                             : gdcm::DataElement();
}

std::string DicomHeader::text(Tag tag, Tag macro) const
{
    gdcm::DataElement element = this->find(tag, macro);
    std::string value = element.IsEmpty() ? "" : this->strings.ToString(element);
    return value.erase(value.find_last_not_of(std::string(" \0", 2)) + 1);
}

std::string DicomHeader::bytes(Tag tag, Tag macro) const
{
    gdcm::DataElement element = this->find(tag, macro);
    const gdcm::ByteValue *value = element.IsEmpty() ? nullptr : element.GetByteValue();
    return value ? std::string(value->GetPointer(), value->GetLength()) : "";
}

std::vector<double> DicomHeader::numbers(Tag tag, Tag macro) const
{
    std::string all = this->text(tag, macro);
    std::replace(all.begin(), all.end(), ',', '.'); // some programs write in their user's locale
    std::vector<double> found;
    for (const char *at = all.data(), *end = at + all.size(); at < end;) {
        if (*at == '\\' || *at == '+' || std::isspace(static_cast<unsigned char>(*at))) {
            at++;
            continue;
        }
        double number = 0;
        auto [next, failure] = std::from_chars(at, end, number);
        if (failure != std::errc() || !std::isfinite(number)) {
            this->garbled = true;
            break;
        }
        found.push_back(number);
        at = next;
    }
    return found;
}

double DicomHeader::number(Tag tag, double otherwise, Tag macro) const
{
    std::vector<double> all = this->numbers(tag, macro);
    return all.empty() ? otherwise : std::clamp(all[0], -2e9, 2e9);
}
} // namespace trocar

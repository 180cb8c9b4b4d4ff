#include "DicomHeader.h"

#include <algorithm>
#include <iterator>
#include <sstream>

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

DicomHeader::DicomHeader(const gdcm::File &file)
    : top(file.GetDataSet()), shared(sequenceIn(top, Tag::SharedGroups)),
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
    std::replace(all.begin(), all.end(), '\\', ' ');
    std::replace(all.begin(), all.end(), ',', '.'); // some programs write in their user's locale
    std::istringstream stream(all);
    stream.imbue(std::locale::classic());
    std::vector<double> found{std::istream_iterator<double>(stream), {}};
    this->garbled |= !stream.eof();
    return found;
}

double DicomHeader::number(Tag tag, double otherwise, Tag macro) const
{
    std::vector<double> all = this->numbers(tag, macro);
    return all.empty() ? otherwise : std::clamp(all[0], -2e9, 2e9);
}
} // namespace trocar

// Reads the names and colours of labels from a text file.
#ifndef TROCAR_SCAN_LABEL_TABLE_FILE_H
#define TROCAR_SCAN_LABEL_TABLE_FILE_H

#include "Common/pipeline/LabelTable.h"

#include <vector>

namespace trocar
{
trc_status readLabelTableFile(const std::string &path, LabelTable *table, trc_error *error);

// Returns the table that has the name of the label map `path`, or an empty one if there is none.
// It warns of one that cannot be read.
LabelTable findLabelTableBeside(const std::string &path, std::vector<std::string> *warnings);
} // namespace trocar
#endif

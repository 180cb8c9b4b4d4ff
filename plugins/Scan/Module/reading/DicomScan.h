// Reads one series from a folder of DICOM files.
#ifndef TROCAR_SCAN_DICOM_SCAN_H
#define TROCAR_SCAN_DICOM_SCAN_H

#include "DicomFolder.h"
#include "Scan.h"

namespace trocar
{
class DicomScan : public Scan
{
public:
    // `wanted` is Auto, or the name or the number of a series.
    DicomScan(std::string wanted, bool toSuv) : wanted(std::move(wanted)), toSuv(toSuv) {}
    ~DicomScan() override { trc_series_listing_free(&this->listing); }

    trc_status open(const std::string &path, trc_progress progress, trc_error *error) override;
    trc_status load(int first, int end, trc_progress progress, trc_error *error) override;

    // Returns the names of all series in the folder, even if open() has failed to choose one.
    [[nodiscard]] std::vector<std::string> seriesNames() const;

    // Returns the segmentation or structure set of a folder that has one and no slices, or else an
    // empty string.
    [[nodiscard]] std::string onlyLabelFile() const;

    // Returns the file that holds a slice, and its frame there: from 1, or 0 if it is the only one.
    [[nodiscard]] std::pair<std::string, int> sourceOf(const trc_slice &slice) const;

private:
    void convertToSuv();
    trc_status findSeries(trc_error *error);
    [[nodiscard]] const trc_dicom_frame &frameAt(size_t number) const
    {
        return *trc_series_frame(&this->listing, this->series, number);
    }
    [[nodiscard]] bool mayHoldLabels() const override { return false; }

    std::string wanted;
    bool toSuv;
    DicomFolder folder;
    trc_series_listing listing{};
    const trc_series *series = nullptr;
};

} // namespace trocar
#endif

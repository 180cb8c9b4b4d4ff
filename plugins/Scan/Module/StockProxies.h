// Some of ParaView's own filters, readers and writers ignore an image's direction matrix. This
// replaces them with subclasses that honour it, or else decline the image.
#ifndef TROCAR_SCAN_STOCK_PROXIES_H
#define TROCAR_SCAN_STOCK_PROXIES_H

namespace trocar
{
// Applies to every present and future session that holds data in this process. Only the class in
// each proxy definition changes, so state files and scripts still work without Trocar.
bool replaceStockClasses() noexcept;
} // namespace trocar
#endif

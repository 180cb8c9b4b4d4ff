// Makes those of ParaView's own filters, readers and writers that ignore an image's direction
// matrix honour it, or decline the image.
#ifndef TROCAR_SCAN_STOCK_PROXIES_H
#define TROCAR_SCAN_STOCK_PROXIES_H

namespace trocar
{
// Acts on each session that holds data in this process, now and later. Their definitions keep all
// but the class, so state files and scripts stay ParaView's own.
bool replaceStockClasses() noexcept;
} // namespace trocar
#endif

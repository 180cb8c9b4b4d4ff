// The toolbar, which takes a user from opening a scan to saving the result. It runs on the client,
// and works only by setting the properties of ordinary filters.
//
// Each layer of the plugin calls only those below it:
//   (here)     the buttons, with Open and Save in Files.h, and Use View in UseView.h
//   mouse/     turns presses and drags in a view into cuts, releases, pulls, pins and measurements
//   views/     shows a patient: presets, slices, measurements and cameras
//   pipeline/  reads and changes ParaView's proxies, with undo and trace
#ifndef TROCAR_TOOLS_TROCAR_TOOLBAR_H
#define TROCAR_TOOLS_TROCAR_TOOLBAR_H

#include "Tools/mouse/Mouse.h"

#include <QToolBar>

class QActionGroup;

class TrocarToolbar : public QToolBar
{
public:
    explicit TrocarToolbar(QWidget *parent = nullptr);

private:
    QAction *addButton(const QString &name, const QString &tip,
                       const std::function<void()> &action);
    QAction *addTool(trocar::Tool tool, const QString &name, const QString &tip);
    QMenu *addMenuTo(QAction *button);
    void addViewingButtons();
    void addSurgeryButtons();
    void addResultButtons();
    void callAfter(int milliseconds, void (TrocarToolbar::*method)());
    void finishSetup();
    void openFirstScan();

    trocar::Mouse *mouse;
    QActionGroup *tools;
};

#endif

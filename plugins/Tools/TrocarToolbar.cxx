#include "TrocarToolbar.h"

#include "Files.h"
#include "Looks.h"
#include "Marks.h"
#include "Measure.h"
#include "Slices.h"
#include "Stage.h"
#include "Surgery.h"
#include "UseView.h"
#include "Views.h"

#include <QActionGroup>
#include <QDoubleSpinBox>
#include <QMainWindow>
#include <QMenu>
#include <QTimer>
#include <QToolButton>
#include <pqActiveObjects.h>
#include <pqPipelineSource.h>
#include <pqUndoStack.h>

using namespace trocar;

namespace
{
// For a signal.
std::function<void()> attempting(const std::function<void()> &act)
{
    return [act] { attempt([&] { return act(), QString(); }); };
}

QAction *addItem(QMenu *menu, const QString &name, const std::function<void()> &act)
{
    QAction *item = menu->addAction(name);
    item->setObjectName(name);
    QObject::connect(item, &QAction::triggered, attempting(act));
    return item;
}

void getReady(Tool tool)
{
    Patient patient = patientOnStage();
    if (tool == Tool::Measure) {
        std::vector<vtkSMViewProxy *> views = renderViews();
        if (std::none_of(views.begin(), views.end(),
                         [](auto *view) { return findDisplay(view, isSlice); }))
            showSlices(patient, Plane::Axial);
        return;
    }
    Step step("Prepare to Cut");
    prepareToOperate(patient, volumeView());
}

void listMarks(QMenu *menu)
{
    menu->clear();
    Patient patient;
    attempting([&] { patient = Patient::current(); })();
    vtkSMProxy *chainMail = patient.chainMail;
    for (const Mark &mark : chainMail ? marksOf(chainMail) : std::vector<Mark>{})
        addItem(menu, mark.name(), [=] { removeMark(chainMail, mark); });
    for (pqPipelineSource *region : measurementsOf(patient.scan))
        addItem(menu, region->getSMName(), [=] { removeMeasurement(region); });
    if (menu->isEmpty())
        menu->addAction("Nothing to erase")->setEnabled(false);
}
} // namespace

TrocarToolbar::TrocarToolbar(QWidget *parent)
    : QToolBar("Trocar", parent), mouse(new Mouse(this)), tools(new QActionGroup(this))
{
    this->setObjectName("TrocarToolbar");
    this->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
    this->tools->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
    this->addButton("Open", "Open a DICOM, NIfTI, NRRD or MetaImage scan, and show it in 3D.",
                    [] { openScan(); });
    this->addLooks();
    this->addSurgery();
    this->addResults();
    presentOpenedFiles(this);
    this->after(0, &TrocarToolbar::settle);
}

QAction *TrocarToolbar::addButton(const QString &name, const QString &tip,
                                  const std::function<void()> &act)
{
    QAction *button =
        this->addAction(QIcon(":/Trocar/" + name.toLower().remove(' ') + ".svg"), name);
    button->setToolTip("<p>" + tip + "</p>");
    button->setStatusTip(tip);
    this->widgetForAction(button)->setObjectName(name);
    connect(button, &QAction::triggered, attempting(act));
    return button;
}

QAction *TrocarToolbar::addTool(Tool tool, const QString &name, const QString &tip)
{
    QAction *button = this->addButton(name, tip, [this, tool] {
        QAction *chosen = this->tools->checkedAction();
        this->mouse->choose(Tool::None);
        if (!chosen)
            return;
        chosen->setChecked(false); // unless it gets ready
        getReady(tool);
        chosen->setChecked(true);
        this->mouse->choose(tool);
    });
    button->setCheckable(true);
    button->setShortcut(QString("Alt+%1").arg(static_cast<int>(tool)));
    button->setToolTip(button->toolTip() + button->shortcut().toString(QKeySequence::NativeText));
    return this->tools->addAction(button);
}

QMenu *TrocarToolbar::addMenuTo(QAction *button)
{
    auto *widget = qobject_cast<QToolButton *>(this->widgetForAction(button));
    widget->setMenu(new QMenu(widget));
    widget->menu()->setObjectName("Menu");
    widget->setPopupMode(QToolButton::MenuButtonPopup);
    return widget->menu();
}

void TrocarToolbar::addLooks()
{
    this->addSeparator();
    for (auto [preset, name, what] :
         {std::tuple{Preset::Skin, "Skin", "the skin of a CT"},
          {Preset::SoftTissue, "Soft", "the soft tissue of a CT"},
          {Preset::Brain, "Brain", "the brain on the slices of a CT"},
          {Preset::Bone, "Bone", "the bone of a CT"},
          {Preset::Vessels, "Vessels", "the vessels of a CT with contrast"},
          {Preset::Lung, "Lung", "the lungs of a CT"},
          {Preset::MR, "MR", "an MR, a PET, a dose or labels"}})
        this->addButton(name, QString("Show %1.").arg(what), [preset = preset, name = name] {
            Patient patient = patientOnStage();
            Step step(QString("Preset ") + name);
            applyPreset(patient, preset);
        });
    QMenu *planes = this->addMenuTo(this->addButton(
        "Slices", "Show slices of the uncut scan beside it. The wheel goes through them.",
        [] { showSlices(patientOnStage(), Plane::Axial); }));
    for (auto [plane, name] : {std::pair{Plane::Axial, "Axial"},
                               {Plane::Coronal, "Coronal"},
                               {Plane::Sagittal, "Sagittal"}})
        addItem(planes, name, [plane = plane] { showSlices(patientOnStage(), plane); });
}

void TrocarToolbar::addSurgery()
{
    this->addSeparator();
    this->addTool(Tool::Cut, "Cut",
                  "Draw an incision on the scan. Drag beside the scan to turn it.");
    auto *depth = new QDoubleSpinBox(this);
    depth->setObjectName("Depth");
    depth->setToolTip("How deep the next cut goes, straight away from you.");
    depth->setRange(0.1, 999);
    depth->setDecimals(1);
    depth->setSuffix(" mm");
    connect(depth, qOverload<double>(&QDoubleSpinBox::valueChanged), this,
            [this](double value) { this->mouse->depth = value; });
    depth->setValue(20);
    this->addWidget(depth);
    this->addTool(
        Tool::Release, "Release",
        "Free soft tissue from the bone under it: press in the middle, and drag out a circle.");
    this->addTool(
        Tool::Pull, "Pull",
        "Drag tissue, which is then held there. Drag a green ball to move that pull again.");
    this->addTool(Tool::Pin, "Pin", "Click tissue to keep it where it is.");
    QMenu *marks = this->addMenuTo(
        this->addTool(Tool::Erase, "Erase",
                      "Click a cut, a release, a pull, a pin or a measurement to take it away."));
    connect(marks, &QMenu::aboutToShow, [marks] { listMarks(marks); });
    this->addButton("Reset", "Take away all cuts, releases, pulls and pins.", [] {
        if (vtkSMProxy *chainMail = patientOnStage().chainMail)
            removeAllMarks(chainMail);
    });
}

void TrocarToolbar::addResults()
{
    this->addSeparator();
    this->addTool(
        Tool::Measure, "Measure",
        "Click a region on a slice for its outline, area, longest diameter and mean value.");
    QAction *use = this->addButton("Use View",
                                   "Give the selected Shear Warp Image, Ray Trace or Multi Light "
                                   "filter the view's camera and colours.",
                                   useView);
    use->setEnabled(canUseView());
    connect(&pqActiveObjects::instance(), &pqActiveObjects::sourceChanged, use,
            [use] { use->setEnabled(canUseView()); });
    QAction *save = this->addButton("Save", "Save a picture, the scan, or all of the work.", [] {});
    QMenu *kinds = this->addMenuTo(save);
    qobject_cast<QToolButton *>(this->widgetForAction(save))
        ->setPopupMode(QToolButton::InstantPopup);
    addItem(kinds, "Picture", savePicture)->setText("Picture of the view...");
    addItem(kinds, "Scan", saveScan)->setText("Scan as it is now, as NIfTI...");
    addItem(kinds, "Work", saveWork)->setText("Work, for File > Load State...");
}

void TrocarToolbar::after(int milliseconds, void (TrocarToolbar::*step)())
{
    auto *timer = new QTimer(this);
    timer->setSingleShot(true);
    connect(timer, &QTimer::timeout, this, step);
    connect(timer, &QTimer::timeout, timer, &QObject::deleteLater);
    timer->start(milliseconds);
}

// When the window is complete.
void TrocarToolbar::settle()
{
    keepViewsInOrder(this);
    auto *window = qobject_cast<QMainWindow *>(this->parentWidget());
    if (window && !window->toolBarBreak(this))
        window->insertToolBarBreak(this);
    this->openFirstScan();
}

// The one that TROCAR_SCAN names, once there is a view.
void TrocarToolbar::openFirstScan()
{
    QString path = qEnvironmentVariable("TROCAR_SCAN");
    if (path.isEmpty())
        return;
    if (!pqActiveObjects::instance().activeView())
        return this->after(50, &TrocarToolbar::openFirstScan);
    attempting([&] {
        openScan(path);
        this->tools->actions().first()->trigger();
        CLEAR_UNDO_STACK();
    })();
}

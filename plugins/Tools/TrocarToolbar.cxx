#include "Tools/TrocarToolbar.h"

#include "Tools/Files.h"
#include "Tools/UseView.h"
#include "Tools/pipeline/Marks.h"
#include "Tools/views/ChainMailDisplay.h"
#include "Tools/views/Measurements.h"
#include "Tools/views/Overlays.h"
#include "Tools/views/Presets.h"
#include "Tools/views/ShownPatient.h"
#include "Tools/views/Slices.h"
#include "Tools/views/ViewRepair.h"
#include "Tools/views/Views.h"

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
// Wraps an action so that it can be connected to a signal, where a refusal must not escape.
std::function<void()> asSlot(const std::function<void()> &action)
{
    return [action] { runAndReportRefusal(action); };
}

QAction *addItem(QMenu *menu, const QString &name, const std::function<void()> &action)
{
    QAction *item = menu->addAction(name);
    item->setObjectName(name);
    QObject::connect(item, &QAction::triggered, asSlot(action));
    return item;
}

// Makes sure that what the tool works on is shown: slices, or a volume that can be deformed.
void prepareViewsFor(Tool tool)
{
    Patient patient = showCurrentPatient();
    if (tool == Tool::Measure) {
        std::vector<vtkSMViewProxy *> views = renderViews();
        if (std::none_of(views.begin(), views.end(),
                         [](auto *view) { return findDisplay(view, isSlice); }))
            showSlices(patient, Plane::Axial);
        return;
    }
    UndoScope undo("Prepare to Cut");
    showChainMail(patient, volumeView());
}

void fillEraseMenu(QMenu *menu)
{
    menu->clear();
    Patient patient;
    runAndReportRefusal([&] { patient = Patient::current(); });
    vtkSMProxy *chainMail = patient.chainMail;
    for (const Mark &mark : chainMail ? marksOf(chainMail) : std::vector<Mark>{})
        addItem(menu, mark.name(), [=] { removeMark(chainMail, mark); });
    for (pqPipelineSource *region : measurementsOf(patient.scan))
        addItem(menu, region->getSMName(), [=] { removeMeasurement(region); });
    if (menu->isEmpty())
        menu->addAction("Nothing to erase")->setEnabled(false);
}

void fillLegendMenu(QMenu *menu)
{
    menu->clear();
    Patient patient;
    runAndReportRefusal([&] { patient = Patient::current(); });
    const std::vector<LegendEntry> legend = legendOf(patient);
    if (legend.empty()) {
        menu->addAction("No labels")->setEnabled(false);
        return;
    }
    for (bool shown : {true, false})
        addItem(menu, shown ? "Show all" : "Hide all", [=] { showLabels(patient, legend, shown); });
    menu->addSeparator();
    for (const LegendEntry &entry : legend) {
        QPixmap swatch(16, 16);
        swatch.fill(entry.isShown ? entry.color : Qt::transparent);
        QAction *item =
            addItem(menu, entry.name, [=] { showLabels(patient, {entry}, !entry.isShown); });
        // An ampersand would otherwise mark a shortcut.
        item->setText(QString(entry.name).replace('&', "&&") + '\t' +
                      QString::number(entry.millilitres, 'f', 1) + " ml");
        item->setIcon(swatch);
        item->setIconVisibleInMenu(true);
    }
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
    QMenu *legend = this->addMenuTo(this->addButton("Overlay",
                                                    "Put labels, a structure set, a PET or a dose "
                                                    "on the scan. The menu shows and hides labels.",
                                                    openOverlay));
    connect(legend, &QMenu::aboutToShow, [legend] { fillLegendMenu(legend); });
    this->addViewingButtons();
    this->addSurgeryButtons();
    this->addResultButtons();
    watchOpenedFiles(this);
    this->callAfter(0, &TrocarToolbar::finishSetup);
}

// `name` is the button's label and its object name, which recorded tests use. It also names the
// icon.
QAction *TrocarToolbar::addButton(const QString &name, const QString &tip,
                                  const std::function<void()> &action)
{
    QAction *button =
        this->addAction(QIcon(":/Trocar/" + name.toLower().remove(' ') + ".svg"), name);
    button->setToolTip("<p>" + tip + "</p>");
    button->setStatusTip(tip);
    this->widgetForAction(button)->setObjectName(name);
    connect(button, &QAction::triggered, asSlot(action));
    return button;
}

QAction *TrocarToolbar::addTool(Tool tool, const QString &name, const QString &tip)
{
    QAction *button = this->addButton(name, tip, [this, tool] {
        QAction *chosen = this->tools->checkedAction();
        this->mouse->choose(Tool::None);
        if (!chosen)
            return;
        chosen->setChecked(false); // the button stays off if the next line refuses
        prepareViewsFor(tool);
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

void TrocarToolbar::addViewingButtons()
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
            Patient patient = showCurrentPatient();
            UndoScope undo(QString("Preset ") + name);
            applyPreset(patient, preset);
        });
    QMenu *planes = this->addMenuTo(this->addButton(
        "Slices", "Show slices of the uncut scan beside it. The wheel goes through them.",
        [] { showSlices(showCurrentPatient(), Plane::Axial); }));
    for (auto [plane, name] : {std::pair{Plane::Axial, "Axial"},
                               {Plane::Coronal, "Coronal"},
                               {Plane::Sagittal, "Sagittal"}})
        addItem(planes, name, [plane = plane] { showSlices(showCurrentPatient(), plane); });
}

void TrocarToolbar::addSurgeryButtons()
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
            [this](double value) { this->mouse->cutDepth = value; });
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
    connect(marks, &QMenu::aboutToShow, [marks] { fillEraseMenu(marks); });
    this->addButton("Reset", "Take away all cuts, releases, pulls and pins.", [] {
        if (vtkSMProxy *chainMail = showCurrentPatient().chainMail)
            removeAllMarks(chainMail);
    });
}

void TrocarToolbar::addResultButtons()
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
    QMenu *formats = this->addMenuTo(save);
    qobject_cast<QToolButton *>(this->widgetForAction(save))
        ->setPopupMode(QToolButton::InstantPopup);
    addItem(formats, "Picture", savePicture)->setText("Picture of the view...");
    addItem(formats, "Scan", saveScan)->setText("Scan as it is now, as NIfTI...");
    addItem(formats, "Work", saveState)->setText("Work, for File > Load State...");
}

void TrocarToolbar::callAfter(int milliseconds, void (TrocarToolbar::*method)())
{
    auto *timer = new QTimer(this);
    timer->setSingleShot(true);
    connect(timer, &QTimer::timeout, this, method);
    connect(timer, &QTimer::timeout, timer, &QObject::deleteLater);
    timer->start(milliseconds);
}

// Runs once ParaView has built its main window. The toolbar gets a row of its own there.
void TrocarToolbar::finishSetup()
{
    keepViewsRepaired(this);
    auto *window = qobject_cast<QMainWindow *>(this->parentWidget());
    if (window && !window->toolBarBreak(this))
        window->insertToolBarBreak(this);
    this->openFirstScan();
}

// Opens the scan that TROCAR_SCAN names, ready to cut. It waits until there is a view.
void TrocarToolbar::openFirstScan()
{
    QString path = qEnvironmentVariable("TROCAR_SCAN");
    if (path.isEmpty())
        return;
    if (!pqActiveObjects::instance().activeView())
        return this->callAfter(50, &TrocarToolbar::openFirstScan);
    runAndReportRefusal([&] {
        openScan(path);
        this->tools->actions().first()->trigger(); // Cut
        CLEAR_UNDO_STACK();
    });
}

// The part of a Run that teaches itself.
#include "io/sealed_file.h"
#include "migrate/runs.h"
#include "train/run.h"

namespace crtr {
namespace {

constexpr ArchiveFormat kPracticeFormat{"crtr-practice", 2};

std::string read_practice(const std::filesystem::path& file) {
  Sealed sealed = read_sealed(file, kPracticeFormat);
  if (sealed.version == kPracticeFormat.version) return std::move(sealed.bytes);
  return within(file.string(), [&] { return migrate::practice_of_version_1(sealed.bytes); });
}

}  // namespace

void Run::restore_knowledge() {
  const std::filesystem::path file = options_.folder / kPracticeFile;
  const bool has = folder_ && goes_on_from_folder(options_) && std::filesystem::exists(file);
  const std::string bytes = team_.gather(has ? read_practice(file) : "")[0];
  if (bytes.empty()) return;
  within(file.string(), [&] { source_->teacher->restore(unpacked<Knowledge>(bytes)); });
  if (source_->teacher->known().rounds > 0) validator_->take_latest_plans();
}

void Run::save_knowledge() const {
  write_sealed(options_.folder / kPracticeFile, kPracticeFormat, packed(source_->teacher->known()));
}

bool Run::round_is_due() const {
  if (source_->teacher == nullptr) return false;
  const Knowledge& known = source_->teacher->known();
  return known.rounds == 0 ||
         (team_.leads() && timetable_.round_is_due(progress_.step, known.last_round_step));
}

void Run::search_a_round() {
  SelfTeacher& teacher = *source_->teacher;
  const Stopwatch clock;
  if (folder_) begin_folder();
  // The checkpoint says whose the plans are.
  if (folder_ && !folder_->has_checkpoint()) save_checkpoint();
  Model model = current_model();
  const bool has_learnt = progress_.step > 0 || options_.start_from != nullptr;
  if (!has_learnt) model.learner = kNoLearner;
  if (progress_.step == 0 && has_learnt) model.calibration = options_.start_from->calibration;
  const auto watch = [&](const std::function<void()>& work) {
    const bool whole = watched("searching", work);
    report_if_due();
    return whole && !wants_stop();
  };
  if (progress_.step > 0) watch([&] { validator_->calibrate(model, timetable_.allowance()); });
  stop_ = !teacher.search({model, progress_.step, timetable_.round_seconds(),
                           timetable_.seconds_to_search(), threads_, team_,
                           plans_ ? &*plans_ : nullptr, watch});
  if (stop_) return;
  validator_->take_latest_plans();
  if (!folder_) return;
  // The checkpoint goes first: a run that resumes between the two takes this round again.
  save_checkpoint();
  save_knowledge();
  plans_->tidy();
  timetable_.note_round(clock.seconds());
}

}  // namespace crtr

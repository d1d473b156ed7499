// A program written against release 0.1, which uses every public declaration. Usage: client FOLDER
#include <crtr/choice.h>
#include <crtr/data.h>
#include <crtr/dataset.h>
#include <crtr/domain.h>
#include <crtr/error.h>
#include <crtr/estimator.h>
#include <crtr/evaluate.h>
#include <crtr/heuristic.h>
#include <crtr/model.h>
#include <crtr/observations.h>
#include <crtr/peers.h>
#include <crtr/recipe.h>
#include <crtr/rng.h>
#include <crtr/search.h>
#include <crtr/search_settings.h>
#include <crtr/text.h>
#include <crtr/train.h>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <source_location>
#include <type_traits>

using namespace crtr;

namespace {

using Path = std::filesystem::path;

void expect(bool holds, std::source_location place = std::source_location::current()) {
  if (!holds) throw std::logic_error("line " + std::to_string(place.line()) + " no longer holds");
}

template <class Action>
bool refuses(const Action& action) {
  try {
    action();
  } catch (const Error&) {
    return true;
  }
  return false;
}

/// Each value keeps its number and its name.
template <Choice Enum>
void expect_names(std::initializer_list<std::pair<Enum, std::string_view>> values) {
  std::size_t number = 0;
  for (const auto& [value, name] : values) {
    expect(static_cast<std::size_t>(value) == number && names_of(value)[number] == name);
    expect(name_of(value) == name && parse_choice<Enum>("value", name) == value);
    ++number;
  }
}

static_assert(std::is_base_of_v<std::runtime_error, Error>);
static_assert(std::is_same_v<State, std::vector<std::uint8_t>>);
static_assert(std::is_same_v<StateView, std::span<const std::uint8_t>>);
static_assert(std::is_same_v<Move, std::uint16_t> && std::is_same_v<Plan, std::vector<Move>>);
static_assert(std::is_same_v<Cell, std::uint16_t>);
static_assert(std::is_same_v<Tensors, std::map<std::string, Tensor>>);
static_assert(kNoDomain == "data");

/// A walk along a line to 0, with only what a domain had to give.
class Line : public Domain {
 public:
  std::string name() const override { return "line"; }
  int move_count(const Problem& /*problem*/) const override { return 2; }
  bool apply(const Problem& /*problem*/, StateView state, Move move,
             std::span<std::uint8_t> child) const override {
    child[0] = state[0] + (move == 0 ? -1 : 1);
    return child[0] < 10;
  }
  bool is_goal(const Problem& /*problem*/, StateView state) const override { return state[0] == 0; }
  Layout layout(const Problem& /*problem*/) const override { return {1, 1, 10}; }
  void encode(const Problem& /*problem*/, StateView state, std::span<Cell> cells) const override {
    cells[0] = state[0];
  }
  void encode_goal(const Problem& /*problem*/, std::span<Cell> cells) const override {
    cells[0] = 0;
  }
  Demonstration demonstrate(Rng& rng) const override {
    const auto far = static_cast<std::uint8_t>(rng.between(2, 9));
    return {{1, 1, {}, {far}}, Plan(far, 0)};
  }
};

/// The same, with all that a domain could give.
class FullLine final : public Line {
 public:
  std::string spec() const override { return Domain::spec(); }
  std::string spec_for(const Problem& problem) const override { return Domain::spec_for(problem); }
  std::string rules() const override { return Domain::rules(); }
  std::optional<std::string> why_unsolvable(const Problem& problem) const override {
    return Domain::why_unsolvable(problem);
  }
  Plan cancel_moves(const Problem& problem, Plan plan) const override {
    return Domain::cancel_moves(problem, std::move(plan));
  }
  std::optional<Cell> padding() const override { return Domain::padding(); }
  std::vector<Cell> anchors() const override { return Domain::anchors(); }
  std::shared_ptr<const Domain> encoding_as(const Layout& input) const override {
    return Domain::encoding_as(input);
  }
  Problem generate(Rng& rng) const override { return Domain::generate(rng); }
  void read(Lines& lines, const OnInstance& on_instance) const override {
    while (const auto line = lines.take())
      on_instance({*line, {1, 1, {}, {static_cast<std::uint8_t>(std::stoi(*line))}}, ""});
  }
  std::string format(const Problem& problem, StateView state) const override {
    return Domain::format(problem, state);
  }
  std::string draw(const Problem& problem, StateView state) const override {
    return Domain::draw(problem, state);
  }
  Plan parse_plan(const Problem& problem, std::string_view text) const override {
    return Domain::parse_plan(problem, text);
  }
  std::string format_plan(const Problem& problem, const Plan& plan) const override {
    return Domain::format_plan(problem, plan);
  }
};

class Position final : public Heuristic {
 public:
  Goal take_goal(const Problem& problem) override { return Heuristic::take_goal(problem); }
  bool rates_moves() const override { return Heuristic::rates_moves(); }
  std::size_t efficient_batch() const override { return Heuristic::efficient_batch(); }
  void score(std::span<const Query> queries) override {
    for (const Query& query : queries) {
      const auto& [problem, goal, states, distances, per_state] = query;
      expect(problem != nullptr && goal != nullptr && per_state == 1);
      for (std::size_t i = 0; i < query.count(); ++i) distances[i] = states[i];
    }
  }
  float to_moves(const Goal& goal, float distance) const override {
    return Heuristic::to_moves(goal, distance);
  }
};

class OnePeer final : public Peers {
 public:
  int rank() const override { return 0; }
  int count() const override { return 1; }
  int local_rank() const override { return 0; }
  std::vector<std::string> gather(std::string_view own) const override {
    return Peers::gather(own);
  }
  void sum(std::span<float> values) const override { Peers::sum(values); }
};

void use_choices() {
  expect(find_choice("word", "b", name_list("a", "b")) == 1);
  expect_names<Algorithm>({{Algorithm::bestfs, "bestfs"},
                           {Algorithm::greedy, "greedy"},
                           {Algorithm::astar, "astar"},
                           {Algorithm::beam, "beam"}});
  expect_names<GreedyRule>({{GreedyRule::unvisited, "unvisited"}, {GreedyRule::stop, "stop"}});
  expect_names<Status>({{Status::solved, "solved"},
                        {Status::gave_up, "gave_up"},
                        {Status::unsolvable, "unsolvable"},
                        {Status::invalid, "invalid"}});
  expect_names<Encoder>({{Encoder::dense, "dense"},
                         {Encoder::conv, "conv"},
                         {Encoder::window, "window"},
                         {Encoder::pairs, "pairs"}});
  expect_names<Head>({{Head::embedding, "embedding"},
                      {Head::classifier, "classifier"},
                      {Head::value, "value"},
                      {Head::policy, "policy"}});
  expect_names<Distance>({{Distance::dot, "dot"},
                          {Distance::l2, "l2"},
                          {Distance::squared_l2, "squared_l2"},
                          {Distance::l1, "l1"}});
  expect_names<Precision>({{Precision::fp32, "fp32"}, {Precision::int8, "int8"}});
  expect_names<Device>(
      {{Device::cpu, "cpu"}, {Device::cuda, "cuda"}, {Device::torch_cpu, "torch-cpu"}});
  expect_names<Learner>({{Learner::crtr, "crtr"},
                         {Learner::crl, "crl"},
                         {Learner::supervised, "supervised"},
                         {Learner::deepcubea, "deepcubea"},
                         {Learner::random, "random"},
                         {Learner::policy, "policy"}});
  expect_names<Direction>({{Direction::backward, "backward"},
                           {Direction::forward, "forward"},
                           {Direction::symmetric, "symmetric"}});
  expect_names<Negatives>({{Negatives::batch, "batch"}, {Negatives::context, "context"}});
  expect_names<ExtraNegative>({{ExtraNegative::none, "none"},
                               {ExtraNegative::random, "random"},
                               {ExtraNegative::first, "first"},
                               {ExtraNegative::last, "last"},
                               {ExtraNegative::earlier, "earlier"}});
  expect_names<GapRule>({{GapRule::clip, "clip"}, {GapRule::renormalize, "renormalize"}});
  expect_names<OptimizerKind>({{OptimizerKind::adam, "adam"}, {OptimizerKind::soap, "soap"}});
  expect_names<Schedule>({{Schedule::constant, "constant"}, {Schedule::linear, "linear"}});
  expect_names<Switch>({{Switch::automatic, "auto"}, {Switch::on, "on"}, {Switch::off, "off"}});
}

void use_random_numbers() {
  int number = 0;
  for (const Stream stream : {Stream::general, Stream::weights, Stream::batches, Stream::training,
                              Stream::validation, Stream::test})
    expect(static_cast<int>(stream) == number++);
  Rng one(1, Stream::test, 2, 3);
  Rng other = one;
  one.next();
  other.skip(1);
  expect(one.next() == other.next() && Rng(0).below(1) == 0 && one.between(4, 4) == 4);
  std::vector<int> items{1, 2, 3};
  one.shuffle(items);
  expect(one.uniform() < 1 && one.chance(1) && items.size() == 3);
}

void use_text(const Path& folder) {
  const Text by_position{"file", {"1", "2"}};
  const Text by_name{.source = "file", .lines = {"1", "2"}};
  expect(Text::decode("file", "1\r\n2").lines == by_name.lines);
  expect(by_position.at(1, "cause") == "file:2: cause");
  std::ofstream(folder / "text") << "1\n2\n";
  expect(Text::read(folder / "text").lines == by_name.lines);
  Lines lines(by_name);
  expect(*lines.peek() == "1" && *lines.peek(1) == "2" && lines.take() == "1");
  expect(lines.taken() == 1 && lines.source() == "file" && lines.at(0, "x") == "file:1: x");
  expect(Lines(folder / "text").take() == Lines(folder / "text", 100).take());
}

void use_domains() {
  const FullLine line;
  const Instance instance = line.parse(Text::decode("file", "3")).at(0);
  const auto& [name, problem, error] = std::tie(instance.name, instance.problem, instance.error);
  const auto& [rows, cols, context, start] = problem;
  expect(name == "3" && error.empty() && rows == 1 && cols == 1 && context.empty());
  expect(problem == Problem{.rows = 1, .cols = 1, .context = {}, .start = start});
  expect(Instance{.name = "3", .problem = problem, .error = ""}.name == name);
  const auto [shown, plan] = Demonstration{.problem = problem, .plan = {0, 0, 0}};
  expect(replay(line, shown, plan).size() == 4 && end_of(line, shown, plan) == State{0});
  expect(line.parse_plan(problem, line.format_plan(problem, plan)) == plan);
  expect(line.draw(problem, start) == "3" && line.spec_for(problem) == "line");
  const auto [high, wide, categories] = line.layout(problem);
  const Layout layout{.rows = high, .cols = wide, .categories = categories};
  expect(layout == Layout{1, 1, 10} && layout.size() == 1 && layout.categorical());

  expect(make_domain("npuzzle:size=3")->spec() == make_domain("npuzzle", "size=3")->spec());
  expect(domain_name("cube:walk=3") == "cube");
  for (const char* known : {"sokoban", "cube", "npuzzle", "lightsout", "digitjumper"})
    expect(std::ranges::count(domain_names(), known) == 1);
  expect(generate_problem(line, 1, 7) == generate_problems(line, 2, 7)[1]);
  expect(generate_problem(line, 1, 7, Stream::validation) ==
         generate_problems(line, 2, 7, Stream::validation)[1]);
  Trajectories all;
  add_trajectory(all, line, 7);
  add_trajectory(all, line, 7, Stream::test);
  expect(all.starts == generate_trajectories(line, 2, 7).starts);
  expect(all.starts == generate_trajectories(line, 2, 7, Stream::test).starts);
}

Trajectories two_episodes() {
  return {Observations{{1, 2, 0}, {}, {0, 1, 1, 2, 2, 3, 5, 5, 6, 7}}, {0, 3, 5}, {"x", "y"}};
}

void use_data(const Path& folder) {
  Observations cells{.layout = {1, 1, 10}, .cells = {4}, .values = {}};
  cells.add_cells()[0] = 5;
  Trajectories built{.steps = {cells.layout}, .starts = {0}, .features = {}};
  built.steps.append(cells, 0);
  built.steps.append(cells, 0, 2);
  built.end_episode();
  cells.reset(cells.layout);
  expect(built.count() == 1 && built.length(0) == 3 && cells.count() == 0);

  const Trajectories all = two_episodes();
  write_trajectories(all, folder / "data.npz");
  const Notify notify = [](std::string_view /*remark*/) {};
  expect(read_trajectories(folder / "data.npz").starts == all.starts);
  expect(read_trajectories(folder / "data.npz", notify).steps.values == all.steps.values);
  expect(open_dataset(folder / "data.npz").count() == 2);
  expect(open_dataset(folder / "data.npz", notify, [] {}).length(0) == 3);
  const Dataset::Fetch fetch = [&](std::size_t first, std::size_t count, Observations& out) {
    out.append(all.steps, first, count);
  };
  const Dataset data(all.steps.layout, all.starts, all.features, fetch);
  expect(data.layout() == Dataset(all).layout() && data.features() == all.features);
  Observations steps{data.layout()};
  Dataset::view(all).watched([] {}).read(1, 0, 1, steps);
  data.scan(1, [&](const Observations& piece) { expect(piece.values[0] == steps.values[0]); });
  expect(data.select(std::vector<std::size_t>{1}).with_features({"y"}).load().steps.values ==
         std::vector<float>{5, 7});
  const std::vector<float> one{1};
  write_embeddings(folder / "embedded.csv", [&](const OnEmbedded& write) {
    write(Embedded{0, 0, one, one});
    write({.episode = 0, .first_step = 1, .distances = one, .embeddings = one});
  });
}

void use_search() {
  const Line line;
  const std::vector<Problem> problems{{1, 1, {}, {3}}};
  const HeuristicFactory heuristic = [] { return std::make_unique<Position>(); };
  const SearchSettings by_position{Algorithm::astar, 100, 1, 1.5, 2, GreedyRule::stop, 9, 64, 7};
  const SearchSettings by_name{.algorithm = Algorithm::astar,
                               .budget = 100,
                               .top_k = 1,
                               .weight = 1.5,
                               .width = 2,
                               .greedy_rule = GreedyRule::stop,
                               .seconds = 9,
                               .memory_mb = 64,
                               .shorten = 7};
  by_name.check();
  expect(by_position.shortener_budget() == 7 && by_position.memory_mb == by_name.memory_mb);
  expect(SearchSettings::defaults_for(Algorithm::beam).algorithm == Algorithm::beam);
  const std::vector<Result> results = solve(line, problems, heuristic, by_name);
  expect(results[0].plan == solve(line, problems, heuristic, by_position, 1)[0].plan);
  solve(line, problems, heuristic, {}, 1, [](std::size_t index, const Result& result) {
    expect(index == 0 && result.status == Status::solved && result.nodes == 5);
  });
  expect(breadth_first(line, problems[0]).plan.size() == 3);
  expect(breadth_first(line, problems[0], 2).status == Status::gave_up);
  expect(shorten(line, problems[0], {1, 0, 0, 0, 0}, 10) == Plan{0, 0, 0});
  expect(thread_count(3) == 3 && thread_count(0) > 0);

  const std::vector<Result> made{{Status::solved, {0, 0}, 4, 3, 2, 0.5, ""},
                                 {.status = Status::gave_up,
                                  .plan = {},
                                  .nodes = 8,
                                  .expanded = 3,
                                  .evaluated = 2,
                                  .seconds = 0.5,
                                  .reason = "why"}};
  expect(solved_share(made, 10) == 0.5 && solve_curve(made, 10).at(10) == 0.5);
  expect(mean_length(made) == 2 && mean_of(made, &Result::nodes) == 6);
  const Goal goal{Observations{}, {1}, 2};
  expect(Goal{.observation = {}, .embedding = {1}, .own_distance = 2}.embedding == goal.embedding);
  std::vector<float> distances(1);
  const Query query{.problem = problems.data(),
                    .goal = &goal,
                    .states = problems[0].start,
                    .distances = distances,
                    .per_state = 1};
  const std::vector<Query> queries{query, {problems.data(), &goal, query.states, distances, 1}};
  heuristic()->score(queries);
  expect(distances[0] == 3);
}

Recipe recipe_by_name() {
  return {.learner = Learner::crtr,
          .seed = 1,
          .minutes = 2,
          .steps = 3,
          .domain_parameters = "",
          .pool = 4,
          .fresh = 5,
          .append_goal = true,
          .holdout = 0.5,
          .noise = 0.25,
          .encoder = Encoder::dense,
          .width = 8,
          .depth = 2,
          .outputs = 6,
          .one_hot = true,
          .gated = false,
          .pair_width = 7,
          .radius = 9,
          .pooled_depth = 0,
          .symmetric = false,
          .batch = 12,
          .repetition = 3,
          .discount = 0.75,
          .min_gap = 1,
          .gap_rule = GapRule::clip,
          .goal_share = 0.125,
          .distance = Distance::l2,
          .normalize = false,
          .temperature = 10,
          .direction = Direction::forward,
          .negatives = Negatives::batch,
          .positive_in_denominator = true,
          .extra_negative = ExtraNegative::none,
          .scale_extra_negative = false,
          .loss_scale = 11,
          .ranking = 13,
          .siblings = 0,
          .most_siblings = 14,
          .goal_temperature = 15,
          .bins = 16,
          .target_every = 17,
          .optimizer = OptimizerKind::adam,
          .soap_side = 18,
          .learning_rate = 0.001,
          .warmup = 19,
          .schedule = Schedule::constant,
          .weight_decay = 0.01,
          .bf16 = Switch::off,
          .validation_parameters = "",
          .validation_count = 2,
          .validation_budget = 20,
          .validate_every = 21,
          .checkpoint_seconds = 22,
          .int8_check = 0,
          .fp16 = false,
          .search = Algorithm::bestfs,
          .budget = 23,
          .top_k = 24,
          .weight = 25,
          .search_width = 26,
          .shorten = 27};
}

void use_recipes() {
  // clang-format off
  Recipe recipe{Learner::crtr, 1, 2, 3, "", 4, 5, true, 0.5, 0.25,
                Encoder::dense, 8, 2, 6, true, false, 7, 9, 0, false,
                12, 3, 0.75, 1, GapRule::clip, 0.125,
                Distance::l2, false, 10, Direction::forward, Negatives::batch, true,
                ExtraNegative::none, false, 11, 13, 0, 14, 15, 16, 17,
                OptimizerKind::adam, 18, 0.001, 19, Schedule::constant, 0.01, Switch::off,
                "", 2, 20, 21, 22, 0, false,
                Algorithm::bestfs, 23, 24, 25, 26, 27};
  // clang-format on
  expect(recipe.to_toml() == recipe_by_name().to_toml());
  expect(Recipe::parse(recipe.to_toml(), "text").to_toml() == recipe.to_toml());
  expect(Recipe::parse("", "text", Learner::crl).pairs_per_trajectory() == 1);
  for (const char* family : {"sokoban", "cube", "npuzzle", "lightsout", "digitjumper", "data"}) {
    for (const char* name : {"fast", "small", "paper"}) Recipe::load(family, name).check();
  }
  expect(Recipe::load("custom", "best", Learner::crl).learner == Learner::crl);
  recipe.set("width=32");
  expect(recipe.width == 32 && recipe.uses_goal() && !Recipe::help().empty());
}

void use_models(const Path& folder) {
  const Windows windows{.radius = 1, .anchors = {1}, .background = 0, .pooled_depth = 2};
  const Architecture network{
      Encoder::window, Head::embedding, {3, 3, 2}, true, 8, 4, 5, Distance::l1, false, true, 0,
      {1, {1}, 0, 2}};
  const Architecture named{.encoder = Encoder::window,
                           .head = Head::embedding,
                           .input = {3, 3, 2},
                           .one_hot = true,
                           .width = 8,
                           .depth = 4,
                           .outputs = 5,
                           .distance = Distance::l1,
                           .normalize = false,
                           .gated = true,
                           .pair_width = 0,
                           .windows = windows};
  network.check();
  expect(network.shapes() == named.shapes() && windows.side() == 3 && network.planes() == 1);
  expect(network.reads_one_hot() && network.takes_any_size());
  expect(network.first_pooled_layer() == 3 && network.stem_inputs() == 18);
  const Calibration calibration{.distances = {0, 1}, .moves = {0, 2}};
  expect(calibration.to_moves(0.5) == Calibration{{0, 1}, {0, 2}}.to_moves(0.5));
  expect(Tensor{{1}, {2}} == Tensor{.shape = {1}, .values = {2}});

  Tensors tensors = initial_weights(network, 1);
  round_to_half(tensors);
  const Model model{"cube", "", "crtr", network, calibration, {},    Precision::fp32, "",
                    1,      2,  0.5,    3,       {4},         {"x"}, tensors};
  const Model other{.domain = "cube",
                    .rules = "",
                    .learner = "crtr",
                    .architecture = named,
                    .calibration = calibration,
                    .search = {},
                    .precision = Precision::fp32,
                    .recipe = "",
                    .steps = 1,
                    .train_seconds = 2,
                    .validation_score = 0.5,
                    .data_checksum = 3,
                    .held_out = {4},
                    .features = {"x"},
                    .tensors = tensors};
  model.check();
  save_model(model, folder / "model.safetensors");
  expect(load_model(folder / "model.safetensors").tensors == other.tensors);
  expect(open_model(folder).data_checksum == other.data_checksum);
  expect(domain_of(model)->name() == domain_of(model, "walk=3")->name());
  for (const char* name : {"sokoban", "cube", "cube-crtr", "npuzzle", "lightsout", "digitjumper"})
    expect(shipped_model_path(name).has_value());
  expect(refuses([&] { import_model(folder / "model.safetensors", {}, Distance::dot); }));
}

void use_estimators(const Model& model, const Domain& domain) {
  const Estimator original(model, Precision::fp32, Device::cpu, 0);
  Estimator estimator(original);
  expect(Estimator(model).architecture().outputs == estimator.architecture().outputs);
  const Trajectories all = generate_trajectories(domain, 3, 0);
  expect(estimator.embed(all.steps).size() == all.steps.count() * model.architecture.outputs);
  const Goal goal = estimator.take_goal(all.steps, all.length(0) - 1);
  std::vector<float> distances(all.steps.count());
  estimator.measure(all.steps, std::vector(distances.size(), &goal), distances);
  expect(estimator.distances_to_end(all)[0] == distances[0] - goal.own_distance);
  estimator.distances_to_end(Dataset::view(all), 0,
                             [](const Observations& steps, std::span<const float> piece) {
                               expect(steps.count() == piece.size());
                             });
  expect(spearman(distances, distances) > 0.99 && instruction_set() != nullptr);
  expect(mean_spearman(estimator, all) == mean_spearman(estimator, Dataset::view(all)));
  expect(mean_spearman(estimator, all) == mean_spearman(estimator, Dataset::view(all), OnePeer()));
  expect(!calibrate(estimator, all).moves.empty() &&
         !calibrate(estimator, domain, 0).moves.empty());
  const std::vector<Problem> problems = generate_problems(domain, 1, 0);
  for (const HeuristicFactory& heuristic :
       {model_heuristic(domain, model, Precision::int8),
        model_heuristic(domain, model, Precision::fp32, Device::cpu, 0)})
    expect(solve(domain, problems, heuristic, model.search)[0].status == Status::solved);
}

void use_training(const Path& folder) {
  const Line line;
  const OnePeer peer;
  expect(peer.leads() && Peers::alone().gather("x") == peer.gather("x"));
  const Recipe recipe = recipe_by_name();
  const auto on_progress = [](const Progress& progress) { expect(progress.step <= 3); };
  const auto never = [] { return false; };
  const Outcome outcome =
      train(line, recipe, {folder / "run", false, true, 1, Device::cpu, on_progress, never, &peer});
  expect(!outcome.interrupted && outcome.progress.validated && outcome.model.steps == 3);
  expect(outcome.model.tensors != untrained_model(line, recipe).tensors);
  use_estimators(outcome.model, line);

  const RunOptions options{.folder = folder / "run",
                           .resume = false,
                           .overwrite = true,
                           .threads = 1,
                           .device = Device::cpu,
                           .on_progress = on_progress,
                           .should_stop = never,
                           .peers = &Peers::alone()};
  Dataset data(two_episodes());
  const Model model = train(data, recipe, options).model;
  expect(train(two_episodes(), recipe, options).model.tensors == model.tensors);
  expect(model.data_checksum == checksum(data) && keep_held_out(model, data) && data.count() == 1);

  const Progress progress{1, 2, 3, 4.0, 5.0, true, 6.0, 7.0};
  const Progress named{.step = 1,
                       .seconds = 2,
                       .seconds_left = 3,
                       .loss = 4,
                       .accuracy = 5,
                       .validated = true,
                       .spearman = 6,
                       .solve_rate = 7};
  expect(Outcome{model, progress, true}.progress.solve_rate ==
         Outcome{.model = model, .progress = named, .interrupted = true}.progress.solve_rate);
}

}  // namespace

int main(int /*count*/, char** arguments) try {
  const Path folder = arguments[1];
  use_choices();
  use_random_numbers();
  use_text(folder);
  use_domains();
  use_data(folder);
  use_search();
  use_recipes();
  use_models(folder);
  use_training(folder);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

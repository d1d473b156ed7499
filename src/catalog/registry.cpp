#include "catalog/registry.h"

#include <algorithm>
#include <array>

#include "core/fail.h"
#include "core/limits.h"
#include "crtr/choice.h"
#include "crtr/domain.h"
#include "crtr/model.h"
#include "domain/parameters.h"
#include "pddl/pddl.h"
#include "puzzles/permutation/permutation.h"
#include "text/strings.h"

namespace crtr {

using Maker = std::shared_ptr<const Domain>(Parameters&);
Maker make_sokoban, make_cube, make_npuzzle, make_lights_out, make_digit_jumper, make_jobshop,
    make_tsp;

namespace {

constexpr std::string_view kFromFile = "perm";

struct Entry {
  std::string_view name;
  Maker* make;
};

constexpr std::array kDomains{
    Entry{"sokoban", make_sokoban},
    Entry{"cube", make_cube},
    Entry{"npuzzle", make_npuzzle},
    Entry{"lightsout", make_lights_out},
    Entry{"digitjumper", make_digit_jumper},
    Entry{"jobshop", make_jobshop},
    Entry{"tsp", make_tsp},
};

bool is_known(std::string_view name) {
  return name == kFromFile || name == pddl::kName ||
         std::ranges::count(kDomains, name, &Entry::name) > 0;
}

}  // namespace

std::string full_spec(std::string_view spec) {
  const bool lacks_prefix = !is_known(domain_name(spec)) && lowercase(spec).ends_with(".pddl");
  return lacks_prefix ? fmt::format("{}:{}", pddl::kName, spec) : std::string(spec);
}

std::vector<std::string_view> domain_names() {
  std::vector<std::string_view> names;
  names.reserve(kDomains.size());
  for (const Entry& entry : kDomains) names.push_back(entry.name);
  return names;
}

std::shared_ptr<const Domain> make_domain(std::string_view spec, std::string_view defaults) {
  if (const std::string full = full_spec(spec); full != spec) return make_domain(full, defaults);
  const std::string_view name = domain_name(spec);
  if (name == kFromFile)
    return perm::load_domain(spec.substr(std::min(name.size() + 1, spec.size())), defaults);
  if (name == pddl::kName) {
    if (spec.size() <= name.size() + 1)
      fail("pddl: name the domain's file, as in pddl:domain.pddl");
    Lines lines(spec.substr(name.size() + 1), limits::kLine);
    return pddl::make_domain(lines);
  }
  std::vector names = domain_names();
  names.insert(names.end(), {kFromFile, pddl::kName});
  std::error_code absent;
  if (!is_known(name) && std::filesystem::is_regular_file(spec, absent))
    fail("{0}: to take the rules from this file, write pddl:{0} or perm:{0}", spec);
  const Entry& entry = kDomains.at(find_choice("domain", name, names));
  return within(name, [&] {
    Parameters parameters(fmt::format("{},{}", defaults, spec.substr(name.size())));
    auto domain = entry.make(parameters);
    parameters.check_all_known();
    return domain;
  });
}

std::shared_ptr<const Domain> domain_of(const Model& model, std::string_view parameters) {
  const std::string spec = fmt::format("{}:{}", model.domain, parameters);
  const std::string_view name = domain_name(spec);
  if (name == kFromFile) return perm::restore_domain(spec.substr(name.size()), model.rules);
  if (name == pddl::kName) {
    const Text rules = Text::decode("the model's rules", model.rules);
    Lines lines(rules);
    return pddl::make_domain(lines);
  }
  if (std::ranges::count(kDomains, name, &Entry::name) == 0)
    fail("this model is for {}, which is not a built-in domain", name);
  return make_domain(spec);
}

bool generates_problems(std::string_view name) { return is_known(name) && name != pddl::kName; }

std::string file_of_rules(std::string_view spec) {
  if (domain_name(spec) != kFromFile || spec == kFromFile) return "";
  return perm::file_named(spec.substr(kFromFile.size() + 1)).filename();
}

std::string_view teacher_of(const Model& model) {
  if (model.domain == kNoDomain) return "data";
  if (model.recipe.find("\nteacher = \"self\"") != std::string::npos) return "self";
  if (model.domain.find("plans=rules") != std::string::npos ||
      model.search.algorithm == Algorithm::stages)
    return "rules";
  const std::string name = model.domain.substr(0, model.domain.find(':'));
  const std::array walkers{"cube", "npuzzle", "lightsout", "digitjumper", "perm"};
  const bool walks = std::ranges::count(walkers, name) > 0 &&
                     model.domain.find("plans=") == model.domain.find("plans=direct");
  return walks ? "walks" : "method";
}

}  // namespace crtr

#include "helpers.h"

namespace crtr {
namespace {

bool is_solved_by(const char* spec, std::string_view text, std::string_view moves) {
  const auto domain = make_domain(spec);
  const Problem problem = problem_of(*domain, text);
  const Plan plan = domain->parse_plan(problem, moves);
  return solves(*domain, problem, plan) && domain->format_plan(problem, plan) == moves;
}

std::string written(const char* spec, std::string_view text) {
  const auto domain = make_domain(spec);
  const Problem problem = problem_of(*domain, text);
  return domain->format(problem, problem.start);
}

std::string invalid(const char* spec, std::string_view text) {
  return parse(*make_domain(spec), text).at(0).error;
}

std::string unsolvable(const char* spec, std::string_view text) {
  const auto domain = make_domain(spec);
  return domain->why_unsolvable(problem_of(*domain, text)).value_or("solvable");
}

TEST(SokobanNotation, ReadsEverySpelling) {
  EXPECT_TRUE(is_solved_by("sokoban", "#####|#---#|#+$-#|#####", "urrdL"));
  EXPECT_TRUE(is_solved_by("sokoban", "--3#|3#-#|#pb.#|5#", "R"));
  EXPECT_TRUE(is_solved_by("sokoban", "####|#@*#|####", ""));
  EXPECT_EQ(written("sokoban", "7#|2(3(#-)#|)#@$.__#|7#"),
            "#######\n# # # #\n# # # #\n#@$.  #\n#######");
  EXPECT_EQ(written("sokoban", "*#####\n #@$.# $\n #####"), "########\n##@$.###\n########");
  EXPECT_EQ(written("sokoban", "\t#####\n\t#@$.#\t\n\t#####"), "#####\n#@$.#\n#####");
}

TEST(SokobanNotation, TellsBoardsFromTitlesCommentsAndSolutions) {
  const std::string board = "#####\r\n#@$.#\r\n#####\r\n";
  const auto instances = parse(*make_domain("sokoban"),
                               ":: notes\r\n#1\r\n" + board + "Solution\r\nR\r\n\r\nBob\r\n" +
                                   board + "Comment:\r\n" + board + "Comment-End:\r\n\r\n" + board +
                                   "Title: Third\r\nAuthor: Anon\r\n\r\n; 7\r\n" + board);
  std::vector<std::string> names;
  names.reserve(instances.size());
  for (const Instance& instance : instances) names.push_back(instance.name + instance.error);
  EXPECT_EQ(names, (std::vector<std::string>{"#1", "Bob", "Third", "7"}));
}

TEST(SokobanNotation, SaysWhatIsWrongAndWhere) {
  EXPECT_EQ(invalid("sokoban", "\n#####\n# $.#\n#####"), "file:2: the level has no player");
  EXPECT_EQ(invalid("sokoban", "######\n#@$.@#\n######"), "file:2: the level has two players");
  EXPECT_TRUE(mentions(invalid("sokoban", "######|#@$$.#|######"), "boxes (2) and targets (1)"));
  EXPECT_TRUE(mentions(invalid("sokoban", "#####\n#@$.#\n## ##"), "file:3: the wall is open"));
  EXPECT_EQ(invalid("sokoban", "######\n#@$x.#\n######"), "file:2: 'x' is not a Sokoban symbol");
  EXPECT_TRUE(mentions(invalid("sokoban", "65#|#@$.61#|65#"), "64x64"));
  EXPECT_TRUE(mentions(invalid("sokoban", "9999(9999(9999#))|#@#"), "expand to more"));
  EXPECT_TRUE(mentions(unsolvable("sokoban", "#####|#$@.#|#####"), "row 2, column 2"));
}

TEST(CubeNotation, ReadsScrambles) {
  EXPECT_EQ(written("cube", "R U R' U'"), "UULUUFUUFRRUBRRURRFFDFFUFFFDDRDDDDDDBLLLLLLLLBRRBBBBBB");
  EXPECT_TRUE(is_solved_by("cube", "R’ U’", "U R"));
  EXPECT_TRUE(is_solved_by("cube", "b'", "F"));
  EXPECT_TRUE(is_solved_by("cube", "M", "R' L"));
  EXPECT_TRUE(is_solved_by("cube", "R2'U3 // done", "U R2"));
  EXPECT_TRUE(is_solved_by("cube", "(R U)105", ""));  // The known order of R U.
  for (const auto& [one, same] : {std::pair{"[R, U]", "RUR'U'"},
                                  {"[F: R]", "F R F'"},
                                  {"Rw U", "r U"},
                                  {"x U x'", "F"},
                                  {"y F y'", "R"},
                                  {"z U z'", "L"},
                                  {"D E U' R", "y' R"},
                                  {"F S B' U", "z U"}}) {
    EXPECT_EQ(written("cube", one), written("cube", same)) << one;
  }
  EXPECT_EQ(invalid("cube", "R U 2'"), "file:1: '2'' is not a move");
}

TEST(CubeNotation, ChecksFacelets) {
  std::string other_colours;
  for (const char colour : std::string("UBRDFL")) other_colours += std::string(9, colour) + ' ';
  EXPECT_TRUE(is_solved_by("cube", other_colours, ""));
  EXPECT_TRUE(mentions(unsolvable("cube", "UUUUUUUFURRRRRRRRRFUFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB"),
                       "flipped"));
  EXPECT_TRUE(mentions(unsolvable("cube", "UUUUUUUUFURRRRRRRRFFRFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB"),
                       "twisted"));
  EXPECT_TRUE(mentions(unsolvable("cube", "UUUUUUUUURFRRRRRRRFRFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB"),
                       "swapped"));
  EXPECT_TRUE(
      mentions(invalid("cube", "UUUUUUUURRRRRRRRRFFFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB"), "not 53"));
  EXPECT_TRUE(mentions(invalid("cube", "UUUUUUUURRRRRRRRRRFFFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB"),
                       "needs nine"));
  EXPECT_TRUE(mentions(invalid("cube", "UUUUUUUUUFRRRRRRRRFFRFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB"),
                       "no corner"));
}

TEST(GridNotation, ReadsLinesAndGrids) {
  for (const char* text : {"1 2 3 4 5 6 7 0 8", "1234567_8", "1,2,3\n4,5,6\n7,x,8",
                           "[[1, 2, 3], [4, 5, 6], [7, ., 8]]", "12 1 2 3 4 5 6 7 - 8",
                           "My board\n123\n456\n708", "1;2;3;4;5;6;7;0;8;"}) {
    EXPECT_TRUE(is_solved_by("npuzzle", text, "R")) << text;
  }
  EXPECT_TRUE(is_solved_by("lightsout", "110\n100\n000", "1,1"));
  EXPECT_TRUE(is_solved_by("lightsout", "1.0,1.0,0.0\n[1. 0. 0.]\n0e+00 0e+00 0e+00", "1,1"));
  EXPECT_TRUE(is_solved_by("lightsout", "0001\n0011", "2,4"));
  EXPECT_TRUE(is_solved_by("digitjumper", "2 9 1\n9 9 1\n9 9 0", "RDD"));
}

TEST(GridNotation, RefusesWhatItCannotBeSureOf) {
  EXPECT_EQ(invalid("npuzzle", "1 1 3 4 5 6 7 8 0"), "file:1: tile 1 appears twice");
  EXPECT_EQ(invalid("npuzzle", "a 2 3 4 5 6 7 8 0"), "file:1: 'a' is not a cell");
  EXPECT_EQ(invalid("npuzzle", "1,2,3\n4,NaN,6\n7,8,0"), "file:2: 'NaN' is not a cell");
  EXPECT_TRUE(mentions(invalid("npuzzle", "1 2 3\n4 5\n7 8 0"), "file:2: this row has 2 cells"));
  EXPECT_TRUE(mentions(unsolvable("npuzzle", "2 1 3 4 5 6 7 8 0"), "parity"));
  EXPECT_TRUE(
      mentions(unsolvable("npuzzle", "1 0 2 3 4 5 6 7 8 9 10 11 12 13 14 15"), "goal=blank-first"));
  EXPECT_TRUE(mentions(unsolvable("lightsout", "1" + std::string(24, '0')), "no set of presses"));
  std::string nine_by_nine;
  for (int row = 0; row < 9; ++row) nine_by_nine += "110100000\n";
  EXPECT_TRUE(mentions(invalid("lightsout", nine_by_nine), "size=9 or size=3"));
  EXPECT_EQ(parse(*make_domain("lightsout:size=9"), nine_by_nine).size(), 1U);
  EXPECT_EQ(parse(*make_domain("lightsout:size=3"), nine_by_nine).size(), 9U);
}

}  // namespace
}  // namespace crtr

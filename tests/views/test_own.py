import pytest

import lwcbench
from lwcbench.views import energy, own


def test_a_run_at_another_clock_is_placed_at_the_common_one(write_study, command):
    folder = write_study(
        toml='extends = "lwc-round2"',
        variants="variant,candidate\nmine,Mine",
        implementations="variant,platform,luts,fmax_mhz\nmine,artix7,900,300",
        power="variant,platform,operation,ad_bytes,msg_bytes,freq_mhz,total_mw,cycles\n"
        "mine,artix7,encrypt,0,1536,300,100,1024",
    )
    table = own.standing(lwcbench.load(folder), "artix7").frame
    row = table.query("metric == 'energy per bit'").iloc[0]
    assert row["value"] == pytest.approx(1000 * (60 + 40 / 4) / (12 * 75))
    assert (row["place"], row["value_basis"]) == (2, "estimated")
    assert "differ in clock" in command("rank", folder, "--metric", "energy").out


def test_a_derived_area_marks_what_rests_on_it(write_study):
    folder = write_study(
        toml='extends = "caesar-pipelining"',
        variants="variant,candidate,pt_block_bits,pt_block_cycles\nmine,Mine,128,1",
        implementations="variant,platform,luts,fmax_mhz,derived\nmine,virtex6,900,300,luts",
    )
    study = lwcbench.load(folder)
    bases = own.standing(study, "virtex6").frame.set_index("metric")["value_basis"]
    assert bases[["throughput", "throughput per area", "area"]].tolist() == ["measured", "derived", "derived"]
    row = energy.efficiency(study).frame.set_index("variant").loc["mine"]
    assert row["kbps_per_area_basis"] == row["area_basis"] == "derived"

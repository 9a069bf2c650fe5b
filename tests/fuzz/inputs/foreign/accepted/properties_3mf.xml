<model unit="inch"><resources><basematerials id="1"><base name="a" displaycolor="#FF000080"/></basematerials>
<colorgroup id="2"><color color="#00FF00"/></colorgroup><texture2d id="3" path="/a.png"/>
<texture2dgroup id="4" texid="3"><tex2coord u="0" v="1"/></texture2dgroup>
<compositematerials id="5" matid="1" matindices="0 0"><composite values="0.5 0.5"/></compositematerials>
<multiproperties id="6" pids="5 2 4"><multi pindices="0 0"/></multiproperties>
<object id="7" pid="1" pindex="0"><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/></vertices>
<triangles><triangle v1="0" v2="1" v3="2"/><triangle v1="0" v2="2" v3="1" pid="6" p1="0"/></triangles></mesh></object>
<object id="8"><components><component objectid="7" transform="-1 0 0 0 1 0 0 0 1 0 0 0"/></components></object>
</resources><build><item objectid="8"/></build></model>
